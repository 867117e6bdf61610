package io.merapi.engine.growth;

import io.merapi.engine.cluster.Pod;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.placement.Selections;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.queue.Overrun;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.SubGroup;
import io.merapi.engine.state.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * One choice of the pods to show: whole minimums, then surplus members, while the limits last. It
 * depends on nothing that a restart forgets, nor on shares, which move with every pod.
 */
final class Showing {
  private final State state;
  private final Predicate<Gang> hasReservation;
  private final Allowance allowance;
  private final Comparator<Gang> order;

  Showing(State state, Allowance allowance, Predicate<Gang> hasReservation) {
    this.state = state;
    this.hasReservation = hasReservation;
    this.allowance = allowance;
    boolean byQueue = state.policy().has(Policy.Feature.QUEUE_ORDER);
    boolean byPriority = state.policy().has(Policy.Feature.PRIORITY);
    this.order =
        Comparator.comparing(Gang::isBroken)
            .thenComparingInt(gang -> byQueue ? queueOf(gang).priority() : 0)
            .thenComparingInt(gang -> byPriority ? specOf(gang).priority() : 0)
            .reversed()
            .thenComparingLong(gang -> specOf(gang).createdAt())
            .thenComparing(gang -> gang.ref().namespace())
            .thenComparing(gang -> gang.ref().name());
  }

  Map<GroupRef, Decision.Demand> choose(Map<Gang, Reason.Cause> waits) {
    List<Gang> line =
        waits.keySet().stream().filter(gang -> gang.spec() != null).sorted(order).toList();
    // These need no nodes, but are about to use their part of the limit.
    line.stream()
        .filter(gang -> waits.get(gang) == Reason.Cause.EVICTING)
        .forEach(this::takeMinimum);

    Map<Gang, List<Batch>> minimums = new LinkedHashMap<>();
    for (Gang gang : line) {
      Reason.Cause cause = Objects.requireNonNull(waits.get(gang));
      boolean couldGrow = nodesCouldHelp(gang, cause);
      List<Batch> minimum = couldGrow ? takeMinimum(gang) : List.of();
      if (!minimum.isEmpty() || (couldGrow && gang.shortfall().isEmpty())) {
        minimums.put(gang, minimum);
      } else if (cause == Reason.Cause.QUEUE_LIMIT && hasReservation.test(gang)) {
        // Those behind it could not use new nodes, as the limit is being collected for it.
        selectionsOf(gang).stream()
            .findFirst()
            .ifPresent(first -> allowance.keep(queueOf(gang), Batch.demandOf(first)));
      }
    }

    Map<GroupRef, Decision.Demand> demands = new LinkedHashMap<>();
    minimums.forEach((gang, minimum) -> {
      List<Batch> surplus = takeSurplus(gang, minimum);
      if (!minimum.isEmpty() || !surplus.isEmpty()) {
        demands.put(gang.ref(), new Decision.Demand(gang.ref(), refsOf(minimum), refsOf(surplus)));
      }
    });
    return demands;
  }

  private boolean nodesCouldHelp(Gang gang, Reason.Cause cause) {
    return switch (cause) {
      case NO_ROOM -> true;
      // kube-scheduler refuses for want of what only it counts, such as devices and attach limits.
      case HINDERED_MEMBER -> true;
      // Another choice of members may be within the limit, which is for the allowance to say.
      case QUEUE_LIMIT -> gang.hasStarted() || areMinResourcesWithinLimits(gang);
      case SET_UP, MISSING_MEMBERS, MISSING_TASK_MEMBERS, OUT_OF_TURN, EVICTING, VOLUMES, HELD ->
          false;
    };
  }

  private boolean areMinResourcesWithinLimits(Gang gang) {
    Overrun overrun =
        state.queues().findOverrunBesidePromises(queueOf(gang), gang.unmetMinResources());
    return overrun == null || overrun.queue() == null;
  }

  private Set<List<Batch>> selectionsOf(Gang gang) {
    return gang.shortfall().isEmpty()
        ? Set.of()
        : Selections.of(
            Batch.group(candidatesOf(gang)),
            gang.shortfall(),
            Batch.bySize(state.cluster().nodes().allocatable()));
  }

  /** Empty if it lacks no members, or no choice of them is within the limits. */
  private List<Batch> takeMinimum(Gang gang) {
    for (List<Batch> selection : selectionsOf(gang)) {
      if (allowance.takeAll(queueOf(gang), selection)) {
        return selection;
      }
    }
    return List.of();
  }

  private List<Batch> takeSurplus(Gang gang, List<Batch> minimum) {
    Set<Pod> taken =
        minimum.stream().flatMap(batch -> batch.pods().stream()).collect(Collectors.toSet());
    List<Member> rest =
        candidatesOf(gang).stream().filter(member -> !taken.contains(member.pod())).toList();
    Set<SubGroup> begun =
        minimum.stream().map(Batch::subGroup).filter(Objects::nonNull).collect(Collectors.toSet());
    Map<Optional<SubGroup>, List<Member>> bySubGroup =
        rest.stream()
            .collect(
                Collectors.groupingBy(
                    member -> Optional.ofNullable(member.subGroup()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    List<Batch> surplus = new ArrayList<>();
    bySubGroup.forEach((subGroup, members) ->
        surplus.addAll(
            takeSome(
                gang,
                members,
                subGroup
                    .filter(each -> !begun.contains(each))
                    .map(gang.subGroups()::lackOf)
                    .orElse(0))));
    return surplus;
  }

  /** As many as the limits allow, or none if that is fewer than must start together. */
  private List<Batch> takeSome(Gang gang, List<Member> members, int together) {
    List<Batch> taken = new ArrayList<>(Batch.group(members.subList(0, together)));
    if (!allowance.takeAll(queueOf(gang), taken)) {
      return List.of();
    }
    for (Batch batch : Batch.group(members.subList(together, members.size()))) {
      int count = allowance.takeSome(queueOf(gang), batch);
      if (count > 0) {
        taken.add(batch.first(count));
      }
    }
    return taken;
  }

  /** No node would help a pod that has an obstacle, such as another's gate or a missing claim. */
  private static List<Member> candidatesOf(Gang gang) {
    return gang.subGroups()
        .completableAmong(
            gang.waiting().stream()
                .filter(member -> member.membership().obstacle() == null)
                .toList());
  }

  private static List<List<PodRef>> refsOf(List<Batch> batches) {
    return Batch.joinAll(batches).stream()
        .map(batch -> batch.pods().stream().map(pod -> pod.spec().ref()).toList())
        .toList();
  }

  private static GroupSpec specOf(Gang gang) {
    return Objects.requireNonNull(gang.spec());
  }

  private static Queue queueOf(Gang gang) {
    return Objects.requireNonNull(gang.queue());
  }
}
