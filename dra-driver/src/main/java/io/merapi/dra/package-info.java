/** The daemon that offers GPUs through Dynamic Resource Allocation. */
@NullMarked
package io.merapi.dra;

import org.jspecify.annotations.NullMarked;
