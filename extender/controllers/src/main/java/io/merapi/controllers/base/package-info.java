/** What every controller is built from. */
@NullMarked
package io.merapi.controllers.base;

import org.jspecify.annotations.NullMarked;
