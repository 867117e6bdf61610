/** The extender: it feeds the engine, answers kube-scheduler and carries out decisions. */
@NullMarked
package io.merapi.server;

import org.jspecify.annotations.NullMarked;
