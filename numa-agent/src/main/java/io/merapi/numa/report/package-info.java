/** Puts what is known of a node into a Numatopology, without I/O. */
@NullMarked
package io.merapi.numa.report;

import org.jspecify.annotations.NullMarked;
