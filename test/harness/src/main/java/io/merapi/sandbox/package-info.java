/** Starts and stops the processes of a sandbox. */
@NullMarked
package io.merapi.sandbox;

import org.jspecify.annotations.NullMarked;
