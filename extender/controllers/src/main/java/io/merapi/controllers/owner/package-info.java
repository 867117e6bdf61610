/** What CronJobs and JobFlows share: making jobs exactly once, and learning how each ended. */
@NullMarked
package io.merapi.controllers.owner;

import org.jspecify.annotations.NullMarked;
