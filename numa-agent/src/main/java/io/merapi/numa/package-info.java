/** The program that publishes a node's NUMA layout. */
@NullMarked
package io.merapi.numa;

import org.jspecify.annotations.NullMarked;
