package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Sandbox;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** The real node's own promise: the machine is as it was, however the sandbox ends. */
@EnabledIf(
    value = "io.merapi.node.Worker#canRun",
    disabledReason = "a real node needs Linux and root")
class HostTest {
  private static final List<String> SYSCTLS =
      List.of(
          "vm/overcommit_memory",
          "vm/panic_on_oom",
          "kernel/panic",
          "kernel/panic_on_oops",
          "kernel/keys/root_maxkeys",
          "kernel/keys/root_maxbytes");

  @Test
  void aNodeWithARunningPodLeavesNothingWhenItsOwnerIsKilled() throws IOException {
    List<String> before = machine();
    // It ends with this JVM too, when its input closes.
    Process owner = new ProcessBuilder("cat").start();
    try (Sandbox sandbox = Sandbox.up("host", "--empty", "--real-node", "--owner=" + owner.pid())) {
      Worker worker = new Worker(new Cluster(sandbox));
      worker.run(Pods.pod("witness", ""));
      worker.enter("touch", "/etc/" + Worker.NAME + "-was-here");
      List<Path> cgroups =
          Files.readAllLines(sandbox.state("cgroups")).stream().map(Path::of).toList();
      List<ProcessHandle> processes = worker.processes();
      assertThat(cgroups).isNotEmpty().allMatch(Files::isDirectory);
      assertThat(processes)
          .anyMatch(
              process -> process.info().commandLine().orElse("").contains("sleep 2147483647"));
      assertThat(machine()).isEqualTo(before);

      owner.destroyForcibly();

      eventually(() -> {
        assertThat(processes).allMatch(process -> process.info().command().isEmpty());
        assertThat(cgroups).noneMatch(Files::exists);
      });
      assertThat(machine()).isEqualTo(before);
      assertThat(Path.of("/etc", Worker.NAME + "-was-here")).doesNotExist();
      assertThat(sandbox.run("down").succeeded()).contains("No sandbox is up");
    } finally {
      owner.destroy();
    }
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
