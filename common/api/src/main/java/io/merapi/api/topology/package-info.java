/** The kind of {@code topology.volcano.sh}: HyperNode. */
@NullMarked
package io.merapi.api.topology;

import org.jspecify.annotations.NullMarked;
