/**
 * Writes what is logged through SLF4J as logfmt. A logging framework would cost the daemons memory.
 */
@NullMarked
package io.merapi.log;

import org.jspecify.annotations.NullMarked;
