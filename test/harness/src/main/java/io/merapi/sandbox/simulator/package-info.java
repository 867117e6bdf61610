/** Stands in for the kubelets of simulated nodes. */
@NullMarked
package io.merapi.sandbox.simulator;

import org.jspecify.annotations.NullMarked;
