package io.merapi.api.batch;

/**
 * The names of a job's pods and PodGroup, and of the labels and annotations that tie them to it.
 */
public final class JobNames {
  // On a job's pod, as both label and annotation.
  public static final String JOB_NAME = "volcano.sh/job-name";
  public static final String QUEUE_NAME = "volcano.sh/queue-name";
  public static final String TASK_INDEX = "volcano.sh/task-index";

  // On a job's pod, as labels.
  public static final String JOB_NAMESPACE = "volcano.sh/job-namespace";
  public static final String PARTITION_ID = "volcano.sh/partition-id";

  // On a job's pod, as annotations.
  public static final String JOB_VERSION = "volcano.sh/job-version";
  public static final String RETRY_COUNT = "volcano.sh/job-retry-count";
  public static final String TEMPLATE_UID = "volcano.sh/template-uid";
  public static final String NUMA_POLICY = "volcano.sh/numa-topology-policy";

  /** On a job: it fails once the containers of one of its pods have restarted this often. */
  public static final String MAX_CONTAINER_RESTARTS = "merapi.io/max-container-restarts";

  /** The finalizer that keeps a job's pod until the job has taken note of its end. */
  public static final String TRACKING = "merapi.io/job-tracking";

  /** On a job's pod: when Merapi ordered its eviction, which spends none of the job's retries. */
  public static final String EVICTION_ORDERED = "merapi.io/eviction-ordered";

  private JobNames() {}

  public static String pod(String job, String task, int index) {
    return job + "-" + task + "-" + index;
  }

  public static String podGroup(Job job) {
    return job.getMetadata().getName() + "-" + job.getMetadata().getUid();
  }
}
