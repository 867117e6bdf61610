/** Volcano's {@code networkTopologyDiscovery} format. */
@NullMarked
package io.merapi.discovery.configuration;

import org.jspecify.annotations.NullMarked;
