package io.merapi.e2e.standby;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.batch.JobNames;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Workloads;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Looks for what the audit of the history cannot see: how long a gang stays part bound. */
final class Observer implements AutoCloseable {
  /** Longer than the longest mishap, on a busy machine. */
  private static final Duration LASTING = Duration.ofMinutes(2);

  private static final Duration PERIOD = Duration.ofSeconds(3);

  private final Cluster cluster;
  private final Map<String, Long> partialSince = new HashMap<>();
  private final Set<String> lastingPartialGangs = ConcurrentHashMap.newKeySet();
  private final Thread thread;

  Observer(Cluster cluster) {
    this.cluster = cluster;
    thread = Thread.startVirtualThread(this::watch);
  }

  /** For when every Job has ended. */
  void verify() {
    assertThat(thread.isAlive()).as("the observer runs").isTrue();
    assertThat(lastingPartialGangs).isEmpty();
    assertThat(cluster.client().pods().list().getItems())
        .filteredOn(pod -> !pod.getSpec().getSchedulingGates().isEmpty())
        .isEmpty();
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void watch() {
    try {
      while (true) {
        Thread.sleep(PERIOD);
        look();
      }
    } catch (InterruptedException _) {
      // Closed.
    }
  }

  private void look() {
    List<Pod> pods;
    try {
      var live = cluster.client().pods().withoutField("status.phase", "Succeeded");
      pods = live.withLabel(JobNames.JOB_NAME).list().getItems();
    } catch (KubernetesClientException _) {
      return; // The API server is away.
    }
    Map<String, List<Pod>> gangs =
        new HashMap<>(pods.stream().collect(groupingBy(Workloads::workloadOf)));
    gangs.values().removeIf(gang -> !isPartBound(gang));
    partialSince.keySet().retainAll(gangs.keySet());
    long now = System.nanoTime();
    gangs.keySet().stream()
        .filter(gang -> now - partialSince.computeIfAbsent(gang, _ -> now) > LASTING.toNanos())
        .forEach(lastingPartialGangs::add);
  }

  private static boolean isPartBound(List<Pod> gang) {
    return gang.stream().map(pod -> pod.getSpec().getNodeName() == null).distinct().count() == 2;
  }
}
