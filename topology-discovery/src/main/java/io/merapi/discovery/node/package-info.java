/** The per-node mode: what only a node can see, published on its Node. */
@NullMarked
package io.merapi.discovery.node;

import org.jspecify.annotations.NullMarked;
