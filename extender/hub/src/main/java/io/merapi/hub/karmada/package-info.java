/** For a fleet that Karmada runs: the hub only says when each workload may be scheduled. */
@NullMarked
package io.merapi.hub.karmada;

import org.jspecify.annotations.NullMarked;
