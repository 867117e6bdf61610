/** The node's own files, and what is installed there. */
@NullMarked
package io.merapi.gpu.host;

import org.jspecify.annotations.NullMarked;
