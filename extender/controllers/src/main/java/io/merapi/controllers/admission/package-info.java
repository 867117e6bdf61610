/** Admission webhooks. */
@NullMarked
package io.merapi.controllers.admission;

import org.jspecify.annotations.NullMarked;
