/** The entry of vcctl and the vsub family. */
@NullMarked
package io.merapi.cli;

import org.jspecify.annotations.NullMarked;
