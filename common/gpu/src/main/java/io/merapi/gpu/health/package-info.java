/** Keeps watch over the driver and the cards, and says which can be used. */
@NullMarked
package io.merapi.gpu.health;

import org.jspecify.annotations.NullMarked;
