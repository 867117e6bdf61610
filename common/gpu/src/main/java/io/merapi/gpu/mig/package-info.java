/** Cuts MIG instances and clears them away. Start at {@link io.merapi.gpu.mig.Cutter}. */
@NullMarked
package io.merapi.gpu.mig;

import org.jspecify.annotations.NullMarked;
