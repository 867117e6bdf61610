/** Which waiting pods an autoscaler is shown, so that it adds only nodes that can be used. */
@NullMarked
package io.merapi.engine.growth;

import org.jspecify.annotations.NullMarked;
