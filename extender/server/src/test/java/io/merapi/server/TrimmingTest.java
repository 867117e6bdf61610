package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.SchedulerNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.protocol.Event;
import io.merapi.kube.Compaction;
import io.merapi.kube.Serialization;
import io.merapi.translate.Translator;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrimmingTest {
  private static final String POD =
      """
      ---
      metadata: {name: %1$s, uid: %1$s, namespace: lab, labels: {app: train}}
      spec:
        schedulerName: volcano
        nodeName: host
        initContainers:
          - {name: side, restartPolicy: Always, resources: {requests: {cpu: 1}}, ports: [{hostPort: 9}]}
        containers:
          - name: main
            image: train
            env: [{name: RANK, value: %1$s}]
            volumeMounts: [{name: token-%1$s, mountPath: /token}]
            resources: {requests: {cpu: 2, memory: 1Gi}}
        volumes:
          - {name: token-%1$s, projected: {}}
          - {name: data, persistentVolumeClaim: {claimName: data}}
      status:
        phase: Running
        startTime: "2026-01-01T00:00:00Z"
        containerStatuses: [{name: main, containerID: %1$s, resources: {requests: {cpu: 4}}}]
      """;

  private final Compaction compaction = new Compaction();

  @Test
  void theEngineIsToldTheSameOfATrimmedPod() {
    assertThat(translated(trimmed("a"))).isNotEmpty().isEqualTo(translated(whole("a")));
  }

  @Test
  void likePodsShareWhatIsLeft() {
    Pod one = trimmed("a");
    Pod other = trimmed("b");
    assertThat(other.getSpec().getVolumes()).hasSize(1);
    assertThat(other.getSpec()).isSameAs(one.getSpec());
    assertThat(other.getStatus()).isSameAs(one.getStatus());
  }

  @Test
  void compactionAloneLosesNothing() {
    compaction.apply(whole("a"));
    Pod pod = whole("b");
    compaction.apply(pod);
    assertThat(pod).isEqualTo(whole("b"));
  }

  private Pod trimmed(String name) {
    Pod pod = whole(name);
    Trimming.strip(pod);
    compaction.apply(pod);
    return pod;
  }

  private static Pod whole(String name) {
    return Serialization.shared().unmarshal(POD.formatted(name), Pod.class);
  }

  private static List<Event> translated(Pod pod) {
    List<Event> events = new ArrayList<>();
    new Translator(SchedulerNames.DEFAULT, VgpuResources.DEFAULT, events::add, _ -> {}).put(pod);
    return events;
  }
}
