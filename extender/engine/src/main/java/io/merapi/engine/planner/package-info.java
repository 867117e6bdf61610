/** Decides which gang is looked at next, and what it is told when it must wait. */
@NullMarked
package io.merapi.engine.planner;

import org.jspecify.annotations.NullMarked;
