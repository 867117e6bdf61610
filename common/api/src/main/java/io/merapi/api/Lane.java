package io.merapi.api;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.merapi.api.schema.Absent;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The two ways from a plan to a binding. */
public enum Lane {
  /** kube-scheduler checks each pod, and asks for its binding. */
  EXTENDER,
  /** Merapi binds it at once. */
  DIRECT;

  /** What a pod's or a queue's annotation asks for. One that cannot be read asks for nothing. */
  public static Optional<Lane> wishedBy(HasMetadata object) {
    String text = Metadata.annotation(object, Names.LANE).orElse("");
    return Stream.of(values()).filter(lane -> lane.toString().equals(text)).findFirst();
  }

  /** Why that annotation is ignored, if it is. */
  public static Optional<String> faultIn(HasMetadata object) {
    return Metadata.annotation(object, Names.LANE)
        .filter(_ -> wishedBy(object).isEmpty())
        .map(_ -> Names.LANE + " is ignored, as it is neither direct nor extender");
  }

  /** What in the pod only kube-scheduler can judge or prepare, as words that follow "has". */
  public static Optional<String> needOfKubeScheduler(PodSpec pod) {
    if (!Absent.asEmpty(pod.getResourceClaims()).isEmpty()) {
      return Optional.of("a ResourceClaim");
    }
    return Absent.asEmpty(pod.getVolumes()).stream()
        .filter(volume -> !fitsAnyNode(volume))
        .findFirst()
        .map(volume -> "the volume " + volume.getName());
  }

  /** Whether kube-scheduler might refuse the pod until other members of its gang are bound. */
  public static boolean needsPeers(PodSpec pod) {
    Affinity affinity = pod.getAffinity();
    boolean wantsCompany =
        affinity != null
            && affinity.getPodAffinity() != null
            && !Absent.asEmpty(
                    affinity.getPodAffinity().getRequiredDuringSchedulingIgnoredDuringExecution())
                .isEmpty();
    return wantsCompany
        || Absent.asEmpty(pod.getTopologySpreadConstraints()).stream()
            .anyMatch(constraint -> "DoNotSchedule".equals(constraint.getWhenUnsatisfiable()));
  }

  /** Any other kind may have to be provisioned, or attached within a node's limit. */
  private static boolean fitsAnyNode(Volume volume) {
    return Stream.of(
            volume.getProjected(),
            volume.getEmptyDir(),
            volume.getConfigMap(),
            volume.getSecret(),
            volume.getDownwardAPI(),
            volume.getHostPath(),
            volume.getNfs(),
            volume.getCsi(),
            volume.getImage())
        .anyMatch(Objects::nonNull);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
