/** Queues: their limits, and whose turn it is. */
@NullMarked
package io.merapi.engine.queue;

import org.jspecify.annotations.NullMarked;
