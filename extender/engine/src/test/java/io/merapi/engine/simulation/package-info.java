/** Random clusters and mishaps, with the promises checked throughout. */
@NullMarked
package io.merapi.engine.simulation;

import org.jspecify.annotations.NullMarked;
