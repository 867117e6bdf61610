/** The search for nodes for a gang. */
@NullMarked
package io.merapi.engine.placement;

import org.jspecify.annotations.NullMarked;
