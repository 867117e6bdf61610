package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.merapi.api.Metadata;
import io.merapi.api.Quantities;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.Grants;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Command.Result;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.kube.MergePatch;
import io.merapi.sandbox.GpuMode;
import io.merapi.sandbox.cluster.ClusterObjects;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;

/** The real node, its simulated cards, and what runs in the containers of one test. */
final class Worker {
  static final String NAME = ClusterObjects.OWN_NODE;
  static final int CARDS = 8;

  private final Cluster cluster;
  private final Sandbox sandbox;

  Worker(Cluster cluster) {
    this.cluster = cluster;
    this.sandbox = cluster.sandbox();
  }

  static boolean canRun() {
    return OS.LINUX.isCurrentOs() && new UnixSystem().getUid() == 0;
  }

  /** Starts a sandbox that ends with its owner. */
  static Sandbox start(String name, ProcessHandle owner, String... options) {
    Stream<String> usual =
        Stream.of(
            "--empty",
            "--alpha-dra",
            "--real-node",
            "--gpus=H200:" + CARDS,
            "--owner=" + owner.pid());
    return Sandbox.up(name, Stream.concat(usual, Stream.of(options)).toArray());
  }

  /** Those that name the sandbox in their arguments, and all that these have started. */
  List<ProcessHandle> processes() {
    return sandbox.processes().stream()
        .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
        .distinct()
        .toList();
  }

  ProcessHandle process(String mainClass) {
    return processes().stream()
        .filter(process -> process.info().commandLine().orElse("").contains(mainClass))
        .findFirst()
        .orElseThrow();
  }

  /** The one that the node's label chooses now. */
  Daemon daemon() {
    return new Daemon(this, sandbox, GpuMode.of(node()));
  }

  /** Hands the cards to another daemon, until the result is closed. */
  OtherMode switchTo(GpuMode mode) {
    relabel(mode);
    return new OtherMode(this);
  }

  /** Returns when that mode's daemon is ready, and the others have gone. Other pods run on. */
  void relabel(GpuMode mode) {
    sandbox.run("mode", mode).succeeded();
  }

  /** A file of the node, as this process can reach it. */
  Path file(String path) {
    try {
      return Path.of("/proc", Files.readString(sandbox.state("init.pid")).strip(), "root", path);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  Node node() {
    return cluster.client().nodes().withName(NAME).require();
  }

  Optional<String> annotation(String name) {
    return Metadata.annotation(node(), name);
  }

  long allocatable(String resource) {
    return Quantities.amounts(node().getStatus().getAllocatable()).getOrDefault(resource, 0L);
  }

  /** The cards that the daemon has published, in the order of their minors. */
  List<Card> cards() {
    return Card.parse(annotation(VgpuNames.REGISTER).orElse(""));
  }

  String uuid(int minor) {
    return cards().get(minor).uuid();
  }

  /** What {@code test/sandbox gpus} does, without the cost of its JVM. */
  String gpus(Object... arguments) {
    return Command.run(
            Map.of("MERAPI_SIMULATED_GPUS", sandbox.state("gpus").toString()),
            Stream.concat(Stream.of("test/gpus/target/simulated-gpus"), Stream.of(arguments))
                .toArray())
        .succeeded();
  }

  /** The same for {@code test/sandbox enter}, which runs a command on the node itself. */
  String enter(Object... command) {
    Stream<?> entering = Stream.of("test/harness/host/control", "enter", sandbox.state(""));
    return Command.run(Stream.concat(entering, Stream.of(command)).toArray()).succeeded();
  }

  /** Gives the node a daemon's image, and returns the chart's objects for it under these values. */
  String render(String daemon, String... values) throws IOException {
    Command.run("scripts/images", daemon).succeeded();
    Path copy = sandbox.state(daemon + ".tar");
    Files.copy(Command.ROOT.resolve("target/images/" + daemon + ".tar"), copy);
    enter("ctr", "--namespace=k8s.io", "images", "import", copy);
    Files.delete(copy);
    return sandbox
        .helm(
            "template",
            "volcano",
            "manifests/merapi",
            "--namespace=" + Sandbox.NAMESPACE,
            "--show-only=templates/" + daemon + "*",
            "--set=" + String.join(",", values))
        .succeeded();
  }

  /** Creates pods, and waits until all their containers run. */
  void run(PodBuilder... pods) {
    List<Pod> built = Stream.of(pods).map(PodBuilder::build).toList();
    cluster.create(built);
    built.forEach(pod -> awaitReady(pod.getMetadata().getName()));
  }

  void awaitReady(String pod) {
    eventually(
        () -> assertThat(Readiness.isPodReady(cluster.pod(pod))).as("%s is ready", pod).isTrue());
  }

  /** Runs a line of shell in a container. */
  Result exec(String pod, String container, String line) {
    var output = new ByteArrayOutputStream();
    try (ExecWatch exec =
        cluster
            .client()
            .pods()
            .withName(pod)
            .inContainer(container)
            .writingOutput(output)
            .exec("sh", "-c", "exec 2>&1; " + line)) {
      int exitCode = exec.exitCode().orTimeout(2, TimeUnit.MINUTES).join();
      return new Result(exitCode, output.toString(UTF_8));
    }
  }

  Result exec(String pod, String line) {
    return exec(pod, Pods.MAIN, line);
  }

  /** The cards that CUDA shows to a container. */
  List<Seen> seenBy(String pod, String container) {
    return Seen.parse(exec(pod, container, "cuda-probe size").succeeded());
  }

  List<Seen> seenBy(String pod) {
    return seenBy(pod, Pods.MAIN);
  }

  /** What the extender has granted, for each container that asked. */
  List<List<Seen>> grantedTo(String pod) {
    return Grants.parse(Metadata.annotation(cluster.pod(pod), VgpuNames.GRANTS).orElseThrow())
        .stream()
        .map(shares ->
            shares.stream().map(share -> Seen.card(share.card(), share.memory())).toList())
        .toList();
  }

  String log(String pod) {
    return cluster.client().pods().withName(pod).getLog();
  }

  /** Waits until the pod's {@code cuda-probe hold} has said once more that it works. */
  void awaitProgress(String pod) {
    long before = log(pod).lines().count();
    eventually(() ->
        assertThat(log(pod).lines().skip(before))
            .isNotEmpty()
            .allMatch(line -> line.startsWith("holding ")));
  }

  /** Kills a pod's only container, and waits until the kubelet has started it again. */
  void crash(Supplier<Pod> pod) {
    ContainerStatus before = Pods.status(pod.get());
    enter(
        "ctr",
        "--namespace=k8s.io",
        "tasks",
        "kill",
        "--signal=KILL",
        before.getContainerID().replace("containerd://", ""));
    eventually(() -> {
      Pod latest = pod.get();
      ContainerStatus now = Pods.status(latest);
      if (now.getState().getWaiting() != null) {
        // After a back-off of one second the kubelet would wait ten more, unless the pod changes.
        MergePatch.of(latest)
            .set(Instant.now().toString(), "metadata", "annotations", "nudged")
            .apply(sandbox.client());
      }
      assertThat(now.getRestartCount()).isGreaterThan(before.getRestartCount());
      assertThat(now.getState().getRunning()).as("%s", now.getState()).isNotNull();
    });
  }

  /** Deletes the test's pods, and waits until the kubelet has ended them. */
  void deletePods() {
    cluster.client().pods().delete();
    eventually(() -> assertThat(cluster.client().pods().list().getItems()).isEmpty());
  }

  /** Waits until so many cards are on offer, to the extender and to the kubelet. */
  void awaitOffering(int count) {
    eventually(() -> {
      List<Card> healthy = cards().stream().filter(Card::healthy).toList();
      assertThat(healthy).as("%s", annotation(VgpuNames.PROBLEM)).hasSize(count);
      assertThat(allocatable(Pods.NAMES.number()))
          .isEqualTo(healthy.stream().mapToLong(Card::shares).sum());
    });
  }

  /** Waits until the daemon gives a reason with these words for offering nothing. */
  void awaitProblem(String... words) {
    eventually(() -> assertThat(annotation(VgpuNames.PROBLEM).orElse("")).contains(words));
    assertThat(cards()).noneMatch(Card::healthy);
  }

  void awaitRest() {
    deletePods();
    awaitOffering(CARDS);
  }
}
