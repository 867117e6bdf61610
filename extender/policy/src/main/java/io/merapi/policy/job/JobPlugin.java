package io.merapi.policy.job;

/**
 * Prepares the jobs that name it in {@code spec.plugins}. It is found by {@link
 * java.util.ServiceLoader}, so it needs a public constructor without parameters and a line in
 * {@code META-INF/services/io.merapi.policy.job.JobPlugin}.
 */
public interface JobPlugin {
  /** Its key in {@code spec.plugins}. */
  String name();

  /**
   * Says what a job needs, and changes nothing itself. It is called often, from admission on, and
   * for several jobs at once. The same job and arguments must give the same plan.
   *
   * @throws IllegalArgumentException to refuse the job, with a message for its owner
   */
  Plan plan(JobView job, Arguments arguments);
}
