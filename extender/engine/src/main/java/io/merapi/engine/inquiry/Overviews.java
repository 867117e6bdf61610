package io.merapi.engine.inquiry;

import io.merapi.engine.cluster.Gpus;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.planner.Planner;
import io.merapi.engine.protocol.Booking;
import io.merapi.engine.protocol.Overview;
import io.merapi.engine.protocol.QueueUsage;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.state.State;
import io.merapi.engine.topology.Domain;
import io.merapi.engine.topology.Tree;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Copies out the whole cluster. Adding up and sorting are left to the reader's thread. */
public final class Overviews {
  private Overviews() {}

  public static Overview of(State state, Planner planner, List<QueueUsage> usage) {
    Tree tree = state.topology().tree();
    Set<String> reserved = new HashSet<>(planner.desk().reservations().nodeNames());
    Map<String, Queue> queues =
        state.queues().all().stream().collect(Collectors.toMap(Queue::name, queue -> queue));
    long memoryOfACard =
        state.cluster().nodes().all().stream()
            .flatMap(node -> node.cards().spec().cards().stream())
            .mapToLong(CardSpec::memory)
            .findFirst()
            .orElse(0);
    return new Overview(
        usage.stream()
            .map(each ->
                new Overview.OfQueue(
                    each, parentOf(Objects.requireNonNull(queues.get(each.name())))))
            .toList(),
        tree.domains().stream()
            .map(each -> new Overview.OfDomain(each.name(), each.tier(), nameOf(each.parent())))
            .toList(),
        state.cluster().nodes().all().stream()
            .map(node ->
                new Overview.OfNode(
                    Objects.requireNonNull(node.spec()),
                    nameOf(tree.ownerOf(node)),
                    reserved.contains(node.name()),
                    node.pods().stream().map(Pod::spec).filter(PodSpec::holdsRoom).toList()))
            .toList(),
        state.gangs().all().stream().map(Gang::spec).filter(Objects::nonNull).toList(),
        planner.prospects().line().stream()
            .map(gang -> waiterOf(gang, planner, memoryOfACard))
            .toList());
  }

  private static Overview.Waiter waiterOf(Gang gang, Planner planner, long memoryOfACard) {
    GroupSpec group = Objects.requireNonNull(gang.spec());
    Booking booking = planner.desk().upkeep().bookingOf(gang);
    int pods = gang.shortfall().total();
    double gpus =
        gang.waiting().isEmpty()
            ? Gpus.wholeIn(group.minResources())
            : gang.waiting().stream()
                .limit(pods)
                .mapToDouble(member -> Gpus.askedBy(member.pod().spec(), memoryOfACard))
                .sum();
    return new Overview.Waiter(
        group,
        pods,
        gpus,
        planner.reasonOf(gang),
        booking == null ? null : booking.estimatedStart());
  }

  /** The levels that annotations imply are no objects, and are passed over. */
  private static @Nullable String parentOf(Queue queue) {
    return queue.lineage().stream()
        .skip(1)
        .filter(above -> above.spec() != null)
        .map(Queue::name)
        .findFirst()
        .orElse(null);
  }

  /** The whole cluster is no HyperNode. */
  private static @Nullable String nameOf(@Nullable Domain domain) {
    return domain == null || domain.parent() == null ? null : domain.name();
  }
}
