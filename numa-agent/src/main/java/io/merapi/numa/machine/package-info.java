/** What the kernel says of the hardware. */
@NullMarked
package io.merapi.numa.machine;

import org.jspecify.annotations.NullMarked;
