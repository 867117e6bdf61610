/** What the engine is told about the world, as immutable values. */
@NullMarked
package io.merapi.engine.spec;

import org.jspecify.annotations.NullMarked;
