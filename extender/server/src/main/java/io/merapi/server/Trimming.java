package io.merapi.server;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.merapi.kube.Compaction;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.translate.Pods;
import java.util.List;

/**
 * Keeps of the pods on nodes only what we read. One that waits stays whole, as a
 * ProvisioningRequest copies it. All do while the extender plugin's service is to be shown them.
 */
final class Trimming {
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private final Watches watches;
  private final Compaction podParts = new Compaction();
  private final Watch<Pod> pods;
  private volatile boolean keepsWhole;

  /** Make it before anything else asks these watches for pods or nodes. */
  Trimming(Watches watches) {
    this.watches = watches;
    pods = watches.trimmed(Pod.class, this::trim);
    watches.trimmed(Node.class, new Compaction()::apply);
  }

  Watch<Pod> pods() {
    return pods;
  }

  void keepWhole(boolean isWanted) {
    boolean wasWanted = keepsWhole;
    keepsWhole = isWanted;
    if (isWanted && !wasWanted) {
      watches.reread(Pod.class);
    }
  }

  private void trim(Pod pod) {
    if (Pods.nodeOf(pod) != null) {
      if (!keepsWhole) {
        strip(pod);
      }
      podParts.apply(pod);
    }
  }

  static void strip(Pod pod) {
    pod.getMetadata().getAnnotations().remove(LAST_APPLIED);
    PodSpec spec = pod.getSpec();
    spec.getContainers().replaceAll(Trimming::essenceOf);
    spec.getInitContainers().replaceAll(Trimming::essenceOf);
    spec.getVolumes()
        .removeIf(it -> it.getPersistentVolumeClaim() == null && it.getEphemeral() == null);
    spec.setEphemeralContainers(List.of());
    spec.setSecurityContext(null);
    spec.setDnsConfig(null);
    PodStatus status = pod.getStatus();
    if (status != null) {
      status.getContainerStatuses().forEach(Trimming::strip);
      status.getInitContainerStatuses().forEach(Trimming::strip);
      status.setEphemeralContainerStatuses(List.of());
      status.setHostIPs(List.of());
      status.setPodIPs(List.of());
    }
  }

  private static Container essenceOf(Container container) {
    Container essence = new Container();
    essence.setName(container.getName());
    essence.setResources(container.getResources());
    essence.setPorts(container.getPorts());
    essence.setRestartPolicy(container.getRestartPolicy());
    return essence;
  }

  private static void strip(ContainerStatus status) {
    status.setContainerID(null);
    status.setImage(null);
    status.setImageID(null);
    status.setUser(null);
    status.setVolumeMounts(List.of());
  }
}
