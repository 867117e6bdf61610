/** Simulated GPUs for tests that load NVML into their own process. */
@NullMarked
package io.merapi.gpus;

import org.jspecify.annotations.NullMarked;
