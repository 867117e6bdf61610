/** Whose turn it is at a hub. The engine decides that, as it does in a cluster. */
@NullMarked
package io.merapi.hub.line;

import org.jspecify.annotations.NullMarked;
