/** Reads records of past work, as people save them. It knows nothing of the engine. */
@NullMarked
package io.merapi.cli.trace;

import org.jspecify.annotations.NullMarked;
