package io.merapi.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.sandbox.GpuMode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;

/** The pod of one of the chart's GPU DaemonSets. */
record Daemon(Worker worker, Sandbox sandbox, GpuMode mode) {
  /** That of the DaemonSet and of its service account. */
  String name() {
    return "volcano-" + mode.program();
  }

  Pod pod() {
    return sandbox
        .client()
        .pods()
        .inNamespace(Sandbox.NAMESPACE)
        .withLabelSelector(mode.selector())
        .list()
        .getItems()
        .getFirst();
  }

  int restarts() {
    return Pods.status(pod()).getRestartCount();
  }

  /** Kills it, and waits until the next has registered with the kubelet. */
  void crash() {
    worker.crash(this::pod);
    awaitRegistered();
  }

  void awaitRegistered() {
    Cluster.await().ignoreExceptions().until(() -> get("readyz") != null);
  }

  String metrics() {
    return get("metrics");
  }

  /**
   * The value of the one series of a metric that has these labels, given as {@code name="value"}.
   */
  double metric(String name, String... labels) {
    List<String> series =
        metrics()
            .lines()
            .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
            .filter(line -> Stream.of(labels).allMatch(line::contains))
            .toList();
    assertThat(series).as("%s%s", name, List.of(labels)).hasSize(1);
    return Double.parseDouble(series.getFirst().replaceFirst(".* ", ""));
  }

  /** Each write that it has asked of the API server, as the audit log has it. */
  List<String> writes() throws IOException {
    return Files.readAllLines(sandbox.state("audit.log")).stream()
        .filter(line ->
            line.contains(
                "\"username\":\"system:serviceaccount:" + Sandbox.NAMESPACE + ":" + name()))
        .toList();
  }

  private String get(String path) {
    return sandbox
        .client()
        .raw(
            "/api/v1/namespaces/%s/pods/%s:9394/proxy/%s"
                .formatted(Sandbox.NAMESPACE, pod().getMetadata().getName(), path));
  }
}
