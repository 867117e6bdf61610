/** The one handle on all that the engine knows. */
@NullMarked
package io.merapi.engine.state;

import org.jspecify.annotations.NullMarked;
