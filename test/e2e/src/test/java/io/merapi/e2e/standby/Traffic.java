package io.merapi.e2e.standby;

import static io.merapi.e2e.fixture.Workloads.priorityClass;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobPhase;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.kube.Failures;
import io.merapi.sandbox.simulator.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/**
 * A drill's nodes, queues and Jobs. Each queue is capped, since no other part of Kubernetes would
 * stop two leaders from passing that limit. Some Jobs are urgent, and preempt.
 */
final class Traffic implements AutoCloseable {
  private static final List<String> QUEUES = List.of("east", "west");
  private static final Duration BETWEEN_JOBS = Duration.ofMillis(300);
  private static final int MOST_PODS = 8;

  private final Cluster cluster;
  private final Random random;
  private final ExecutorService submitter = Executors.newSingleThreadExecutor();
  private final List<String> jobs = new ArrayList<>();
  private int nodes;

  Traffic(Cluster cluster, int nodeCount, Random random) {
    this.cluster = cluster;
    this.random = random;
    while (nodes < nodeCount) {
      addNode();
    }
    QUEUES.forEach(name -> cluster.create(queue(name, 1, "nvidia.com/gpu=" + 3 * nodeCount)));
    cluster.create(priorityClass("urgent", 1000));
  }

  /** Returns a moment later, while Jobs with at least so many pods are still arriving. */
  void submit(int pods) {
    for (int left = pods; left > 0; ) {
      int size = random.nextInt(2, MOST_PODS + 1);
      Job job = jobOf(size);
      jobs.add(job.getMetadata().getName());
      submitter.execute(() -> create(job));
      left -= size;
    }
    LockSupport.parkNanos(Duration.ofMillis(random.nextInt(500, 2500)).toNanos());
  }

  void replaceABusyNode() {
    var running =
        cluster.client().pods().withLabel(JobNames.JOB_NAME).withField("status.phase", "Running");
    Pod pod =
        Cluster.await()
            .until(() -> running.list().getItems(), found -> !found.isEmpty())
            .getFirst();
    cluster.client().nodes().withName(pod.getSpec().getNodeName()).delete();
    addNode();
  }

  @Override
  public void close() {
    submitter.shutdownNow();
  }

  List<String> unfinishedJobs() {
    List<String> left = new ArrayList<>(jobs);
    cluster.client().resources(Job.class).list().getItems().stream()
        .filter(job -> job.getStatus().state().phase() == JobPhase.COMPLETED)
        .forEach(job -> left.remove(job.getMetadata().getName()));
    return left;
  }

  private void addNode() {
    cluster.create(node("host-" + nodes++, GPU_NODE));
  }

  private Job jobOf(int size) {
    String duration = random.nextInt(3, 9) + "s";
    Jobs job =
        Jobs.named(cluster, "job-" + jobs.size())
            .task(
                "worker",
                size,
                "nvidia.com/gpu=" + (1 << random.nextInt(3)),
                "{}",
                pod ->
                    pod.editMetadata().addToAnnotations(Simulator.DURATION, duration).endMetadata())
            .with("queue: " + QUEUES.get(random.nextInt(QUEUES.size())))
            .with("schedulerName: " + (jobs.size() % 2 == 0 ? "volcano" : "agent-scheduler"))
            // The pods of a deleted node fail.
            .with(
                "{maxRetry: 20, policies: [{events: [PodFailed, PodEvicted], action: RestartJob}]}");
    return (random.nextInt(8) == 0 ? job.with("priorityClassName: urgent") : job).build();
  }

  /** The sandbox has no Service, so Jobs are refused while the first replica is away. */
  private void create(Job job) {
    while (!Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(BETWEEN_JOBS.toNanos());
      try {
        cluster.create(job);
        return;
      } catch (KubernetesClientException failure) {
        if (Failures.isConflict(failure)) {
          return;
        }
      }
    }
  }
}
