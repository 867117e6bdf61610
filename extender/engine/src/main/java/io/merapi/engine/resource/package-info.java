/** Amounts of resources, as dense vectors. */
@NullMarked
package io.merapi.engine.resource;

import org.jspecify.annotations.NullMarked;
