/** Makes the jobs of CronJobs, and says what is wrong with a CronJob. */
@NullMarked
package io.merapi.controllers.cron;

import org.jspecify.annotations.NullMarked;
