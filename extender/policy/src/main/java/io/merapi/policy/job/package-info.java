/**
 * The interface for job plugins, which prepare a Job's pods and the objects that they need. It is
 * API. Start at {@link io.merapi.policy.job.JobPlugin}.
 *
 * <p>The interfaces that Merapi implements may gain methods in later releases.
 */
@NullMarked
package io.merapi.policy.job;

import org.jspecify.annotations.NullMarked;
