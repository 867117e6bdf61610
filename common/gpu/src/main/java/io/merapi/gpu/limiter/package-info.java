/** The library that holds a container to its share of a card. */
@NullMarked
package io.merapi.gpu.limiter;

import org.jspecify.annotations.NullMarked;
