/** Time as an input: the engine never reads a clock. */
@NullMarked
package io.merapi.engine.time;

import org.jspecify.annotations.NullMarked;
