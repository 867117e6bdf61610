/** From the node's cards to its ResourceSlices. */
@NullMarked
package io.merapi.dra.offer;

import org.jspecify.annotations.NullMarked;
