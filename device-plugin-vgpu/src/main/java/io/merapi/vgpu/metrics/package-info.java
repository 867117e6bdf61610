/** What is granted and used, for Prometheus. */
@NullMarked
package io.merapi.vgpu.metrics;

import org.jspecify.annotations.NullMarked;
