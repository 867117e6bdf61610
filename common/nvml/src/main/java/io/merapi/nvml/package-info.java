/** NVIDIA's management library, through JNA. Start at {@link io.merapi.nvml.Nvml}. */
@NullMarked
package io.merapi.nvml;

import org.jspecify.annotations.NullMarked;
