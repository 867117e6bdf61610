/** Carries out the engine's orders to evict. */
@NullMarked
package io.merapi.server.eviction;

import org.jspecify.annotations.NullMarked;
