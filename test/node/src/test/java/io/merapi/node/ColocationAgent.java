package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.api.Metadata;
import io.merapi.api.colocation.ColocationNames;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.kube.MergePatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Until it is closed, the real node runs the chart's colocation agent, and is labelled to lend. */
final class ColocationAgent implements AutoCloseable {
  static final String ACCOUNT = "volcano-colocation-agent";
  static final String MAIN_CLASS = "io.merapi.colocation.Main";

  private final Cluster cluster;
  private final Worker worker;
  private final Sandbox sandbox;
  private final String chart;

  /** Takes the agent's flags. */
  ColocationAgent(Cluster cluster, String... flags) throws IOException {
    this.cluster = cluster;
    worker = new Worker(cluster);
    sandbox = cluster.sandbox();
    chart =
        worker.render(
            "colocation-agent",
            "colocation.enabled=true",
            "colocation.bandwidth=true",
            "colocation.extraArgs={%s}".formatted(String.join(",", flags)),
            "colocation.nodeSelector.kubernetes\\.io/hostname=" + Worker.NAME);
    sandbox.client().resourceList(chart).create();
    setOnNode("labels", ColocationNames.OVERSUBSCRIPTION, "true");
  }

  /** A pod that burns two CPUs, on so many lent millicores and 32 MiB. */
  static PodBuilder burner(String name, long millicores) {
    String resources =
        "%s=%d,%s=32Mi"
            .formatted(ColocationNames.BATCH_CPU, millicores, ColocationNames.BATCH_MEMORY);
    return Pods.pod(
            name,
            resources,
            "sh",
            "-c",
            "trap exit TERM; for i in 1 2; do while :; do :; done & done; wait")
        .editMetadata()
        .addToAnnotations(ColocationNames.QOS_LEVEL, "BE")
        .endMetadata();
  }

  /** Takes what is inside {@code globalConfig}, with single quotes. */
  void configure(String sections) {
    ConfigMap configMap =
        sandbox
            .client()
            .configMaps()
            .inNamespace(Sandbox.NAMESPACE)
            .withName("volcano-agent-configuration")
            .require();
    String text = "{'globalConfig': {%s}}".formatted(sections).replace('\'', '"');
    MergePatch.of(configMap).set(text, "data", "colocation-config").apply(sandbox.client());
  }

  /** A null removes the label or annotation. */
  void setOnNode(String field, String name, @Nullable String value) {
    MergePatch.of(worker.node()).set(value, "metadata", field, name).apply(sandbox.client());
  }

  /** A control file of a pod's own cgroup, by its name in version 1 and in version 2. */
  String read(String pod, String first, String second) throws IOException {
    Path mount = worker.file("/sys/fs/cgroup");
    boolean isVersion2 = Files.exists(mount.resolve("cgroup.controllers"));
    Path folder = isVersion2 ? mount : mount.resolve(first.replaceFirst("\\..*", ""));
    Pod found = cluster.pod(pod);
    String qosClass =
        found.getStatus().getQosClass().toLowerCase(Locale.ROOT).replace("guaranteed", "");
    return Files.readString(
            folder
                .resolve("kubepods")
                .resolve(qosClass)
                .resolve("pod" + found.getMetadata().getUid())
                .resolve(isVersion2 ? second : first))
        .strip();
  }

  Pod pod() {
    return pods().getFirst();
  }

  String metrics() {
    return sandbox
        .client()
        .raw(
            "/api/v1/namespaces/%s/pods/%s:9398/proxy/metrics"
                .formatted(Sandbox.NAMESPACE, pod().getMetadata().getName()));
  }

  /** In the order that the manual gives. */
  @Override
  public void close() {
    try {
      worker.deletePods();
      configure("");
      setOnNode("labels", ColocationNames.OVERSUBSCRIPTION, null);
      setOnNode("annotations", ColocationNames.BANDWIDTH, null);
      eventually(() -> {
        assertThat(worker.node().getStatus().getCapacity())
            .doesNotContainKey(ColocationNames.BATCH_CPU);
        assertThat(worker.node().getStatus().getAllocatable())
            .doesNotContainKey(ColocationNames.BATCH_CPU);
        assertThat(Metadata.annotations(worker.node()))
            .doesNotContainKeys(
                ColocationNames.STATUS, ColocationNames.SETTINGS, ColocationNames.UNDER_PRESSURE);
      });
    } finally {
      sandbox.client().resourceList(chart).delete();
      eventually(() -> assertThat(pods()).isEmpty());
    }
  }

  private List<Pod> pods() {
    return sandbox
        .client()
        .pods()
        .inNamespace(Sandbox.NAMESPACE)
        .withLabel("app.kubernetes.io/name", "merapi-colocation-agent")
        .list()
        .getItems();
  }
}
