package io.merapi.api;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values of {@code spec.schedulerName} that make a pod Merapi's.
 *
 * @param extender those of the extender lane; the first is for what names none
 * @param direct that of the direct lane, or null if there is none
 */
public record SchedulerNames(List<String> extender, @Nullable String direct) {
  public static final SchedulerNames DEFAULT =
      new SchedulerNames(List.of("volcano"), "agent-scheduler");

  /** The owners whose own annotations shape a PodGroup. */
  private static final Set<String> WORKLOADS =
      Set.of("apps/v1 ReplicaSet", "apps/v1 StatefulSet", "apps/v1 DaemonSet", "batch/v1 Job");

  private static final List<String> GROUP_SETTINGS =
      List.of(
          Names.GROUP_NAME,
          Names.GROUP_MIN_MEMBER,
          Names.TOPOLOGY_MODE,
          Names.TOPOLOGY_HIGHEST_TIER);

  /** With the usual direct lane. Only a scheduler in Volcano's place takes its second name too. */
  public static SchedulerNames withUsualDirectLane(List<String> extender) {
    String first = extender.getFirst();
    String direct = extender.containsAll(DEFAULT.extender) ? DEFAULT.direct : first + "-direct";
    return new SchedulerNames(extender, extender.contains(direct) ? null : direct);
  }

  public static String of(Pod pod) {
    return Objects.requireNonNullElse(pod.getSpec().getSchedulerName(), "");
  }

  public List<String> all() {
    return Stream.concat(extender.stream(), Stream.ofNullable(direct)).toList();
  }

  public boolean includes(String name) {
    return name.equals(direct) || extender.contains(name);
  }

  public boolean includes(Pod pod) {
    return includes(of(pod));
  }

  public boolean isDirect(Pod pod) {
    return of(pod).equals(direct);
  }

  /** Whether it was submitted for the direct lane's scheduler, whichever lane it then got. */
  public boolean namedDirect(Pod pod) {
    return Metadata.annotation(pod, Names.REQUESTED_SCHEDULER).orElse(of(pod)).equals(direct);
  }

  /** Whether its group is so plain that it is not stored as a PodGroup. */
  public boolean isLone(Pod pod) {
    return isDirect(pod) && standsAlone(pod);
  }

  /** Whether nothing asks for the pod to be in a gang, or could. */
  public static boolean standsAlone(Pod pod) {
    return GROUP_SETTINGS.stream().allMatch(name -> Metadata.annotation(pod, name).isEmpty())
        && Metadata.controller(pod).filter(SchedulerNames::isWorkload).isEmpty();
  }

  private static boolean isWorkload(OwnerReference owner) {
    return WORKLOADS.contains(owner.getApiVersion() + " " + owner.getKind());
  }
}
