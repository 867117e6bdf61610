/** Annotations that shape both a CRD's schema and how its objects are read. */
@NullMarked
package io.merapi.api.schema;

import org.jspecify.annotations.NullMarked;
