/** Batch work beside services: its names, and the ColocationConfiguration. */
@NullMarked
package io.merapi.api.colocation;

import org.jspecify.annotations.NullMarked;
