/** Finds, reads and writes the cgroups of pods, whichever their version and driver. */
@NullMarked
package io.merapi.colocation.cgroup;

import org.jspecify.annotations.NullMarked;
