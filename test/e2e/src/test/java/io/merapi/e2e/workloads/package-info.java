/** Volcano's workloads, on a real control plane. */
@NullMarked
package io.merapi.e2e.workloads;

import org.jspecify.annotations.NullMarked;
