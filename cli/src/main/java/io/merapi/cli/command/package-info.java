/** The commands, with their flags and their output. */
@NullMarked
package io.merapi.cli.command;

import org.jspecify.annotations.NullMarked;
