/** The kind of {@code bus.volcano.sh}: Command. */
@NullMarked
package io.merapi.api.bus;

import org.jspecify.annotations.NullMarked;
