/** Volcano's JobFlow and JobTemplate. */
@NullMarked
package io.merapi.api.flow;

import org.jspecify.annotations.NullMarked;
