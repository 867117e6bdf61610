/** Topology discovery, as real processes under the chart's roles. */
@NullMarked
package io.merapi.e2e.discovery;

import org.jspecify.annotations.NullMarked;
