/** A cluster in memory, for tests of the engine. Start at {@link io.merapi.engine.world.World}. */
@NullMarked
package io.merapi.engine.world;

import org.jspecify.annotations.NullMarked;
