package io.merapi.gpu.node;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.merapi.api.Metadata;
import io.merapi.api.schema.Absent;
import io.merapi.api.vgpu.VgpuNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Cuts a watched pod down to what a daemon reads, so that large pods do not make it large. */
public final class PodTrim {
  private PodTrim() {}

  public static void apply(Pod pod) {
    Map<String, String> grant = new HashMap<>(Metadata.annotations(pod));
    grant.keySet().retainAll(Set.of(VgpuNames.GRANTS, VgpuNames.GRANT_NODE));
    pod.getMetadata().setAnnotations(Map.copyOf(grant));
    pod.getMetadata().setLabels(Map.of());
    PodSpec spec = new PodSpec();
    spec.setContainers(requests(pod.getSpec().getContainers()));
    spec.setInitContainers(requests(pod.getSpec().getInitContainers()));
    spec.setResourceClaims(pod.getSpec().getResourceClaims());
    pod.setSpec(spec);
    if (pod.getStatus() != null) {
      pod.getStatus().setConditions(List.of());
    }
  }

  private static List<Container> requests(@Nullable List<Container> containers) {
    return Absent.asEmpty(containers).stream()
        .map(container -> {
          Container bare = new Container();
          bare.setName(container.getName());
          bare.setRestartPolicy(container.getRestartPolicy());
          bare.setResources(container.getResources());
          return bare;
        })
        .toList();
  }
}
