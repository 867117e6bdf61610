/** The life of Volcano's Jobs. */
@NullMarked
package io.merapi.controllers.job;

import org.jspecify.annotations.NullMarked;
