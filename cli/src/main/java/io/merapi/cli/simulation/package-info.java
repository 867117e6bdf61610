/** Runs a scenario in virtual time, on the real engine or on a textbook scheduler. */
@NullMarked
package io.merapi.cli.simulation;

import org.jspecify.annotations.NullMarked;
