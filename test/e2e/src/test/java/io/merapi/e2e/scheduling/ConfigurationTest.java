package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.kube.MergePatch;
import io.merapi.sandbox.Component;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnSandbox
class ConfigurationTest {
  private static final String CONFIG_MAP = "volcano-scheduler-configmap";
  private static final String KEY = "volcano-scheduler.conf";
  private static final String PLACING =
      "actions: enqueue, allocate\ntiers: [plugins: [name: gang]]";
  private static final String PAUSED = "actions: enqueue\ntiers: [plugins: [name: gang]]";
  private static final String BROKEN = "actions: [enqueue";

  private final Cluster cluster;
  private final ConfigMap original;

  ConfigurationTest(Cluster cluster) {
    this.cluster = cluster;
    original =
        cluster.client().configMaps().inNamespace(Sandbox.NAMESPACE).withName(CONFIG_MAP).require();
  }

  @AfterEach
  void restore() {
    configure(original.getData().get(KEY));
    awaitState(cluster.sandbox(), true, 0);
  }

  @Test
  void theConfigMapIsFollowedAndABrokenOneLeavesTheLastGood() {
    isFollowedLive(cluster, this::configure);

    cluster.awaitEvent(CONFIG_MAP, "InvalidConfiguration", "the last good one stays");
  }

  @Test
  void aFileIsFollowedAndABrokenOneLeavesTheLastGood(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve(KEY), PLACING);
    try (Sandbox sandbox = Sandbox.up("configuration-file", "--empty", "--scheduler-conf", file);
        Cluster other = new Cluster(sandbox)) {
      isFollowedLive(other, text -> Files.writeString(file, text));

      assertThat(sandbox.log(Component.EXTENDER)).contains("the last good one stays");
    }
  }

  @Test
  void whatIsNotSupportedIsNamedAndTheRestApplies() {
    configure("actions: enqueue, allocate\ntiers: [plugins: [name: gang, name: own]]\nextra: 1");

    cluster.awaitEvent(CONFIG_MAP, "UnsupportedConfiguration", "extra is not", "plugin own");
    cluster.create(node("host", "cpu=1"));
    cluster.submit(Gang.named("train").pods(1, "cpu=1"));
    cluster.awaitRunning("train", 1);
  }

  private static void isFollowedLive(Cluster cluster, ThrowingConsumer<String> configure) {
    cluster.create(node("host", "cpu=1"));
    configure.accept(PAUSED);
    awaitState(cluster.sandbox(), true, 1);

    configure.accept(BROKEN);
    awaitState(cluster.sandbox(), false, 1);
    cluster.submit(Gang.named("train").pods(1, "cpu=1"));
    cluster.awaitWaiting("train", "no allocate action");

    configure.accept(PLACING);
    cluster.awaitRunning("train", 1);
  }

  private static void awaitState(Sandbox sandbox, boolean valid, double warnings) {
    eventually(() -> {
      assertThat(sandbox.metric("merapi_configuration_valid")).hasValue(valid ? 1.0 : 0.0);
      assertThat(sandbox.metric("merapi_configuration_warnings")).hasValue(warnings);
    });
  }

  private void configure(String text) {
    MergePatch.of(original).set(text, "data", KEY).apply(cluster.sandbox().client());
  }
}
