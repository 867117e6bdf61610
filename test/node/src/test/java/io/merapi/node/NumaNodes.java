package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails;
import io.merapi.api.numa.Numatopology;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.kubelet.Device;
import io.merapi.kubelet.DeviceHandler;
import io.merapi.kubelet.DevicePlugin;
import io.merapi.sandbox.Component;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Until it is closed, the real node has two NUMA nodes, the static CPU policy, {@code
 * single-numa-node}, and the chart's NUMA agent. Node 0 has only the reserved CPU. Each node has
 * one device of {@link #NIC}.
 */
final class NumaNodes implements AutoCloseable {
  static final String AGENT = "volcano-numa-agent";
  static final String NIC = "example.com/nic";

  private static final String POLICIES =
      """
      cpuManagerPolicy: static
      cpuManagerReconcilePeriod: 1s
      topologyManagerPolicy: single-numa-node
      kubeReserved: {cpu: 100m}
      """;

  private final Worker worker;
  private final Sandbox sandbox;
  private final Path hostRoot;
  private final String usualConfiguration;
  private final Deque<Runnable> undo = new ArrayDeque<>();

  NumaNodes(Cluster cluster) throws IOException {
    worker = new Worker(cluster);
    sandbox = cluster.sandbox();
    hostRoot = worker.file("/");
    usualConfiguration = Files.readString(sandbox.state("kubelet.yaml"));
  }

  /** The static policy hands out the machine's CPUs, so we must be allowed all of them. */
  static boolean canRun() {
    return online().size() > 1 && allowedCpus(ProcessHandle.current()).equals(online());
  }

  /** The CPUs of node 1. */
  static IdSet freeAtRest() {
    return IdSet.of(online().stream().skip(1));
  }

  void start() throws IOException {
    String manifests =
        worker.render(
            "numa-agent",
            "numaAgent.enabled=true",
            "numaAgent.nodeSelector.kubernetes\\.io/hostname=" + Worker.NAME,
            "numaAgent.configPaths={" + sandbox.state("kubelet.yaml").getParent() + "}");
    undo.push(() -> restartKubelet("remove", usualConfiguration));
    restartKubelet("install", usualConfiguration + POLICIES);
    DevicePlugin plugin =
        new DevicePlugin(hostRoot.resolve("var/lib/kubelet"), "nic.sock", new Inert());
    undo.push(plugin::close);
    plugin.offer(
        NIC, List.of(new Device("far", true, List.of(0)), new Device("near", true, List.of(1))));
    var chart = sandbox.client().resourceList(manifests);
    undo.push(() -> {
      chart.delete();
      eventually(() -> assertThat(agentPods()).isEmpty());
      object().delete();
      // Without the static policy, nothing would give a container back the CPUs that it has lost.
      worker.deletePods();
      ProcessHandle daemon = worker.process("io.merapi.vgpu.Main");
      eventually(() -> assertThat(allowedCpus(daemon)).isEqualTo(online()));
    });
    chart.create();
    eventually(() -> {
      assertThat(object().get()).as("the node's Numatopology").isNotNull();
      assertThat(details().devices()).containsKey(NIC);
      assertThat(worker.allocatable(NIC)).isEqualTo(2);
    });
  }

  Resource<Numatopology> object() {
    return sandbox.client().resources(Numatopology.class).withName(Worker.NAME);
  }

  NumaDetails details() {
    return NumaDetails.of(object().require()).orElseThrow();
  }

  IdSet free() {
    return IdSet.parse(
        Objects.requireNonNull(object().require().getSpec().numares().get("cpu")).allocatable());
  }

  Pod agentPod() {
    return agentPods().getFirst();
  }

  String metrics() {
    return sandbox
        .client()
        .raw(
            "/api/v1/namespaces/%s/pods/%s:9397/proxy/metrics"
                .formatted(Sandbox.NAMESPACE, agentPod().getMetadata().getName()));
  }

  @Override
  public void close() {
    Runnable step = undo.poll();
    if (step != null) {
      try {
        step.run();
      } finally {
        close();
      }
    }
  }

  private List<Pod> agentPods() {
    return sandbox
        .client()
        .pods()
        .inNamespace(Sandbox.NAMESPACE)
        .withLabel("app.kubernetes.io/name", "merapi-numa-agent")
        .list()
        .getItems();
  }

  private void restartKubelet(String simulation, String configuration) {
    sandbox.kill(Component.KUBELET);
    try {
      Files.writeString(sandbox.state("kubelet.yaml"), configuration);
      // A kubelet does not start on the checkpoint of another policy.
      Files.deleteIfExists(hostRoot.resolve("var/lib/kubelet/cpu_manager_state"));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    worker.enter("simulated-numa", simulation);
    sandbox.start(Component.KUBELET);
    worker.daemon().awaitRegistered();
  }

  private static IdSet online() {
    return IdSet.parse(lines(Path.of("/sys/devices/system/cpu/online")).getFirst());
  }

  private static IdSet allowedCpus(ProcessHandle process) {
    return IdSet.parse(
        lines(Path.of("/proc/" + process.pid() + "/status")).stream()
            .filter(line -> line.startsWith("Cpus_allowed_list:"))
            .findFirst()
            .orElseThrow()
            .replaceFirst(".*:", ""));
  }

  private static List<String> lines(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Devices that add nothing to a container. */
  private static final class Inert implements DeviceHandler {
    @Override
    public Additions allocate(Set<String> ids) {
      return new Additions(List.of(), List.of());
    }

    @Override
    public void prepare(Set<String> ids) {}
  }
}
