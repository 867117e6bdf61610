package io.merapi.numa;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.merapi.api.Metadata;
import io.merapi.numa.report.LivePod;
import java.util.Map;
import java.util.Optional;

/** What the API server says of the pods on the node. */
final class NodePods {
  private static final String MIRROR_OF = "kubernetes.io/config.mirror";

  private NodePods() {}

  /** Drops all that is not read here, so that large pods do not make the daemon large. */
  static void trim(Pod pod) {
    pod.getMetadata()
        .setAnnotations(
            Metadata.annotation(pod, MIRROR_OF)
                .map(uid -> Map.of(MIRROR_OF, uid))
                .orElse(Map.of()));
    pod.getMetadata().setLabels(Map.of());
    pod.setSpec(null);
    PodStatus status = new PodStatus();
    if (pod.getStatus() != null) {
      status.setStartTime(pod.getStatus().getStartTime());
      status.setQosClass(pod.getStatus().getQosClass());
    }
    pod.setStatus(status);
  }

  /**
   * The kubelet sets the start time, or makes a static pod's mirror, once it has admitted a pod.
   */
  static LivePod live(Pod pod) {
    ObjectMeta metadata = pod.getMetadata();
    Optional<String> mirrored = Metadata.annotation(pod, MIRROR_OF);
    return new LivePod(
        metadata.getUid(),
        mirrored.orElse(metadata.getUid()),
        metadata.getNamespace(),
        metadata.getName(),
        "Guaranteed".equals(pod.getStatus().getQosClass()),
        mirrored.isPresent() || pod.getStatus().getStartTime() != null);
  }
}
