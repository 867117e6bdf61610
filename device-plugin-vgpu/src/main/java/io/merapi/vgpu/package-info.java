/** The daemon that offers shares of a node's cards, and holds each container to its own. */
@NullMarked
package io.merapi.vgpu;

import org.jspecify.annotations.NullMarked;
