/** The names that slices and claims have in common. */
@NullMarked
package io.merapi.dra.device;

import org.jspecify.annotations.NullMarked;
