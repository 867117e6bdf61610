/** Room that is kept for a waiting gang, and who may use it meanwhile. */
@NullMarked
package io.merapi.engine.reservation;

import org.jspecify.annotations.NullMarked;
