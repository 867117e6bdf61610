/** Jobs that span clusters. */
@NullMarked
package io.merapi.api.training;

import org.jspecify.annotations.NullMarked;
