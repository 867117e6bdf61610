/** Reads the nodes' load from a monitoring system, away from the engine's thread. */
@NullMarked
package io.merapi.server.load;

import org.jspecify.annotations.NullMarked;
