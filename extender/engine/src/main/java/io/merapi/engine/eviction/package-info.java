/** Who may evict whom, which victims to choose, and the orders that are under way. */
@NullMarked
package io.merapi.engine.eviction;

import org.jspecify.annotations.NullMarked;
