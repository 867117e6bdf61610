package io.merapi.vgpu.offer;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The objects that concern one node, as last heard of. */
public record Cluster(
    String nodeName,
    Supplier<Optional<Node>> node,
    Supplier<List<Pod>> pods,
    Supplier<Optional<ConfigMap>> deviceConfig,
    Supplier<Optional<ConfigMap>> nodeConfig) {
  /** The pods whose containers run, or may yet. */
  public List<Pod> livePods() {
    return pods.get().stream().filter(Cluster::isLive).toList();
  }

  public static boolean isLive(@Nullable Pod pod) {
    if (pod == null) {
      return false;
    }
    String phase = pod.getStatus() == null ? null : pod.getStatus().getPhase();
    return !"Succeeded".equals(phase) && !"Failed".equals(phase);
  }
}
