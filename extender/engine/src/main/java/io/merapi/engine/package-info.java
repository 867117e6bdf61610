/** Every scheduling decision: events in, decisions out, on one thread. */
@NullMarked
package io.merapi.engine;

import org.jspecify.annotations.NullMarked;
