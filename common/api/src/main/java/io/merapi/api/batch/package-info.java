/** Volcano's Job and CronJob. */
@NullMarked
package io.merapi.api.batch;

import org.jspecify.annotations.NullMarked;
