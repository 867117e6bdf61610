/** What is granted and used, for Prometheus. */
@NullMarked
package io.merapi.gpu.plugin.metrics;

import org.jspecify.annotations.NullMarked;
