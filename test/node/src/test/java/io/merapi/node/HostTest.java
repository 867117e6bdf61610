package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.vgpu.Card;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.sandbox.GpuMode;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIf;

/** A real node of its own, with Kubernetes' usual feature gates. The last test ends it. */
@TestMethodOrder(OrderAnnotation.class)
@EnabledIf(
    value = "io.merapi.node.Worker#canRun",
    disabledReason = "a real node needs Linux and root")
@Tag("rig")
class HostTest {
  private static final List<String> SYSCTLS =
      List.of(
          "vm/overcommit_memory",
          "vm/panic_on_oom",
          "kernel/panic",
          "kernel/panic_on_oops",
          "kernel/keys/root_maxkeys",
          "kernel/keys/root_maxbytes");

  private static List<String> before;
  private static Process owner;

  @AutoClose private static Sandbox sandbox;

  @BeforeAll
  static void start() throws IOException {
    before = machine();
    // It ends with this JVM too, when its input closes.
    owner = new ProcessBuilder("cat").start();
    sandbox =
        Sandbox.up("host", "--empty", "--real-node", "--gpus=H200:3", "--owner=" + owner.pid());
  }

  @AfterAll
  static void end() {
    owner.destroy();
  }

  @Test
  @Order(1)
  void withoutTheAlphaGatesTheDraDriverSaysSoAndServesWholeCards() {
    try (Cluster cluster = new Cluster(sandbox)) {
      Worker worker = new Worker(cluster);
      List<String> cards = worker.cards().stream().map(Card::uuid).limit(2).toList();
      DraClaims claims = new DraClaims(cluster, worker);
      claims.annotate(DraClaims.SHARED_CARDS, "all");

      sandbox.run("gpus", "mig", 2, "on").succeeded();
      worker.relabel(GpuMode.DRA);

      eventually(() -> {
        assertThat(worker.annotation("merapi.io/gpu-fallback").orElse(""))
            .contains("DRAConsumableCapacity is off", "DRAPartitionableDevices is off");
        assertThat(claims.offer()).containsOnly(Map.entry("gpu", 2), Map.entry("mig", 1));
        assertThat(worker.allocatable(Pods.NAMES.number())).isZero();
      });
      claims.template("both", "deviceClassName: gpu.nvidia.com, count: 2");
      cluster.submit(Gang.named("whole").pods(1, "", pod -> DraClaims.claiming(pod, "both")));
      cluster.awaitRunning("whole", 1);
      assertThat(worker.seenBy("whole-0"))
          .extracting(Seen::uuid)
          .containsExactlyInAnyOrderElementsOf(cards);
      worker.deletePods();
    }
  }

  /** The real node's own promise: the machine is as it was, however the sandbox ends. */
  @Test
  @Order(2)
  void aNodeWithARunningPodLeavesNothingWhenItsOwnerIsKilled() throws IOException {
    Worker worker = new Worker(new Cluster(sandbox));
    worker.run(Pods.pod("witness", ""));
    sandbox.run("enter", "touch", "/etc/" + Worker.NAME + "-was-here").succeeded();
    List<Path> cgroups =
        Files.readAllLines(sandbox.state("cgroups")).stream().map(Path::of).toList();
    List<ProcessHandle> processes = worker.processes();
    assertThat(cgroups).isNotEmpty().allMatch(Files::isDirectory);
    assertThat(processes)
        .anyMatch(process -> process.info().commandLine().orElse("").contains("sleep 2147483647"));
    assertThat(machine()).isEqualTo(before);

    owner.destroyForcibly();

    eventually(() -> {
      assertThat(processes).allMatch(process -> process.info().command().isEmpty());
      assertThat(cgroups).noneMatch(Files::exists);
    });
    assertThat(machine()).isEqualTo(before);
    assertThat(Path.of("/etc", Worker.NAME + "-was-here")).doesNotExist();
    assertThat(sandbox.run("down").succeeded()).contains("No sandbox is up");
  }

  /** Its links, the mounts that a node would add, and the settings that a kubelet would change. */
  private static List<String> machine() throws IOException {
    List<String> facts = new ArrayList<>();
    for (String sysctl : SYSCTLS) {
      facts.add(sysctl + "=" + Files.readAllLines(Path.of("/proc/sys", sysctl)));
    }
    NetworkInterface.networkInterfaces().map(NetworkInterface::getName).forEach(facts::add);
    Files.readAllLines(Path.of("/proc/mounts")).stream()
        .filter(Pattern.compile("merapi-sandbox|kubelet|containerd|netns").asPredicate())
        .forEach(facts::add);
    return facts;
  }
}
