package io.merapi.e2e.sandbox;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.sandbox.Component;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("rig")
class LifecycleTest {
  private static final int COMPONENTS = 7;

  @TempDir private Path folder;

  /** One test, since each start of a sandbox is costly. */
  @Test
  void twoSandboxesStartAtOnceAndEachIsKeptEndedAndReplacedByItself() throws IOException {
    Path logs = Files.createDirectories(folder.resolve("full/logs"));
    Path notes = Files.writeString(logs.resolve("notes"), "mine");
    Path conf = Files.writeString(folder.resolve("scheduler.conf"), "actions: enqueue, allocate\n");
    try (Sandbox full = new Sandbox(folder.resolve("full"));
        Sandbox empty = new Sandbox(folder.resolve("empty, with spaces"))) {
      var other =
          CompletableFuture.supplyAsync(() -> empty.run("up", "--empty", "--scheduler-conf", conf));
      full.run("up").succeeded();
      other.join().succeeded();

      assertThat(names(full, "nodes")).hasSize(16);
      assertThat(names(full, "hypernodes")).hasSize(6);
      assertThat(names(full, "queues")).containsOnly("root", "default", "production", "research");
      assertThat(names(empty, "nodes,hypernodes,pods,queues")).containsOnly("root", "default");
      assertThat(empty.log(Component.EXTENDER)).contains("--scheduler-conf=" + conf);
      assertThat(full.endpoint("EXTENDER")).isNotEqualTo(empty.endpoint("EXTENDER"));

      List<ProcessHandle> ended = empty.processes();
      empty.run("down").succeeded();

      assertThat(ended).hasSize(COMPONENTS).allMatch(process -> process.info().command().isEmpty());
      assertThat(full.processes()).hasSize(COMPONENTS);

      upKeepsAClusterThatRunsAndReplacesOneThatIsDown(full);
    }
    assertThat(notes).hasContent("mine");
  }

  private static void upKeepsAClusterThatRunsAndReplacesOneThatIsDown(Sandbox sandbox) {
    sandbox.kubectl("create", "configmap", "witness").succeeded();
    sandbox.stop(Component.KUBE_APISERVER);
    sandbox.kill(Component.ETCD);
    assertThat(sandbox.processes()).hasSize(COMPONENTS - 2);

    assertThat(sandbox.run("up").succeeded()).contains("already up");
    assertThat(names(sandbox, "configmaps")).contains("witness");
    assertThat(sandbox.run("up", "--empty").failed()).contains("other options");
    assertThat(sandbox.processes()).hasSize(COMPONENTS);

    sandbox.run("down").succeeded();
    assertThat(sandbox.run("start", Component.EXTENDER).failed()).contains("no sandbox is up");
    sandbox.run("up", "--empty").succeeded();
    assertThat(names(sandbox, "configmaps")).doesNotContain("witness");
  }

  @Test
  void aComponentThatCannotStartIsShownWithItsLogAndNothingIsLeftRunning() {
    try (Sandbox sandbox = new Sandbox(folder)) {
      Map<String, String> environment = Map.of("EXTENDER_JAVA_OPTS", "-XX:+NoSuchOption");

      String output = Command.run(environment, "test/sandbox", "up", "--dir", folder).failed();

      assertThat(output).contains("extender has exited", "Unrecognized VM option 'NoSuchOption'");
      assertThat(sandbox.processes()).isEmpty();
    }
  }

  @Test
  void anInterruptedUpLeavesNothingRunning() throws IOException {
    try (Sandbox sandbox = new Sandbox(folder)) {
      Process up =
          new ProcessBuilder(
                  Command.ROOT.resolve("test/sandbox").toString(), "up", "--dir", folder.toString())
              .start();
      eventually(() -> assertThat(folder.resolve("logs/kube-apiserver.log")).exists());

      up.destroy();

      assertThat(up.onExit().join().exitValue()).isNotZero();
      assertThat(sandbox.processes()).isEmpty();
    }
  }

  @Test
  void downSparesAProcessThatWasGivenARecordedId() throws IOException {
    Process bystander = new ProcessBuilder("sleep", "600").start();
    try (Sandbox sandbox = new Sandbox(folder)) {
      Path state = Files.createDirectories(folder.resolve(".merapi-sandbox/state"));
      Files.writeString(state.resolve("etcd.pid"), Long.toString(bystander.pid()));

      assertThat(sandbox.run("down").succeeded()).contains("No sandbox is up");

      assertThat(state).doesNotExist();
      assertThat(bystander.isAlive()).isTrue();
    } finally {
      bystander.destroy();
    }
  }

  @Test
  void upRefusesToReplaceAFileThatItDidNotMake() throws IOException {
    try (Sandbox sandbox = new Sandbox(folder)) {
      Files.writeString(sandbox.kubeconfig(), "mine");

      assertThat(sandbox.run("up").failed()).contains("kubeconfig was not made by a sandbox");
    }
    assertThat(folder.resolve("kubeconfig")).hasContent("mine");
  }

  @Test
  void badArgumentsAreNamed() {
    Path missing = folder.resolve("missing");
    try (Sandbox sandbox = new Sandbox(folder.resolve("unused"))) {
      assertThat(sandbox.run("up", "--scheduler-conf", missing).failed())
          .contains(missing + " is not a file");
      assertThat(sandbox.run("up", "--crds", missing).failed())
          .contains(missing + " is not a directory");
      assertThat(sandbox.run("kill", "docker").failed()).contains("'docker'", "kube-scheduler");
      assertThat(sandbox.run("up", "--owner", 1).failed()).contains("only with --real-node");
      assertThat(sandbox.run("up", "--gpus", "H100").failed()).contains("is not PROFILE:COUNT");
    }
    assertThat(folder).isEmptyDirectory();
  }

  private static List<String> names(Sandbox sandbox, String kinds) {
    String names = sandbox.kubectl("get", kinds, "-o", "name").succeeded();
    return names.lines().map(line -> line.substring(line.indexOf('/') + 1)).toList();
  }
}
