/** What is allocated of the devices of DRA drivers, and which kube-scheduler will choose next. */
@NullMarked
package io.merapi.engine.claim;

import org.jspecify.annotations.NullMarked;
