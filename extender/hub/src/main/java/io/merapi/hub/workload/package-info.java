/** What Jobs and HyperJobs mean to a hub: their parts, charges and copies. All of it is pure. */
@NullMarked
package io.merapi.hub.workload;

import org.jspecify.annotations.NullMarked;
