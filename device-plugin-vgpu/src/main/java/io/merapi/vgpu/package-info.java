/** The daemon that offers shares of a node's cards, and gives each container its own. */
@NullMarked
package io.merapi.vgpu;

import org.jspecify.annotations.NullMarked;
