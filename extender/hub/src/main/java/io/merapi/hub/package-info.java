/** The hub: one queue tree over many clusters. */
@NullMarked
package io.merapi.hub;

import org.jspecify.annotations.NullMarked;
