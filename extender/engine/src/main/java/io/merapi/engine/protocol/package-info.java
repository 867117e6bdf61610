/** What goes into the engine and what comes out. */
@NullMarked
package io.merapi.engine.protocol;

import org.jspecify.annotations.NullMarked;
