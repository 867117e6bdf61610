/** Gangs, their members and their minimums. */
@NullMarked
package io.merapi.engine.gang;

import org.jspecify.annotations.NullMarked;
