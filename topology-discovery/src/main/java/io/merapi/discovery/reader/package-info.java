/** Turns each source's data into a graph. Nothing here opens a file or a connection. */
@NullMarked
package io.merapi.discovery.reader;

import org.jspecify.annotations.NullMarked;
