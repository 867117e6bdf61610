package io.merapi.engine.planner;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.placement.CardShortage;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.queue.Overrun;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.queue.Queues;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Timers;
import io.merapi.engine.topology.Topology;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The checks on a gang as a whole, before any node is looked at. Admission itself holds nothing:
 * limits are enforced when pods are placed, so a group that is admitted and idle blocks nobody.
 */
final class Admission {
  private static final String SUBJECT = "the gang";

  private final Cluster cluster;
  private final Topology topology;
  private final Queues queues;
  private final Supplier<Policy> policy;
  private final Timers timers;

  Admission(State state) {
    this.cluster = state.cluster();
    this.topology = state.topology();
    this.queues = state.queues();
    this.policy = state.policies();
    this.timers = state.timers();
  }

  /** What is missing or wrong among the objects that the gang names, or null. */
  @Nullable Wait checkSetUp(Gang gang) {
    String fault = findFault(gang);
    return fault == null ? null : Wait.of(Reason.Cause.SET_UP, fault);
  }

  /** Null if the queue has room for the minResources, and the cluster could ever hold them. */
  @Nullable Wait checkAdmission(Gang gang, Queue queue) {
    Wait overLimit = checkLimit(gang, queue);
    if (overLimit != null || policy.get().has(Policy.Feature.AUTOSCALING)) {
      return overLimit;
    }
    Amounts needed = gang.unmetMinResources();
    Tally size = cluster.nodes().allocatable();
    int resource = cluster.resources().shortOf(needed, size::get);
    return resource < 0
        ? null
        : lackOf(
            gang, resource, needed, new Trigger.ClusterSize(size, resource, needed.get(resource)));
  }

  /** Null if the minResources are to be had now, in the queue and in the cluster. */
  @Nullable Wait checkStart(Gang gang, Queue queue) {
    Wait overLimit = checkLimit(gang, queue);
    // An autoscaler adds nodes only for pods, and the first members may have to run to make the
    // rest.
    if (overLimit != null || policy.get().has(Policy.Feature.AUTOSCALING)) {
      return overLimit;
    }
    Tally free = topology.tree().whole().free();
    Tally promised = queues.root().total().promised().total();
    Amounts needed = gang.unmetMinResources();
    int resource =
        cluster
            .resources()
            .shortOf(needed, position -> free.get(position) - promised.get(position));
    return resource < 0
        ? null
        : lackOf(
            gang,
            resource,
            needed,
            new Trigger.ClusterFree(topology, promised, resource, needed.get(resource)));
  }

  private @Nullable String findFault(Gang gang) {
    GroupSpec spec = gang.spec();
    Queue queue = gang.queue();
    if (spec == null || queue == null) {
      return "PodGroup %s does not exist in namespace %s"
          .formatted(gang.ref().name(), gang.ref().namespace());
    }
    QueueSpec queueSpec = queue.spec();
    if (spec.fault() != null) {
      return spec.fault();
    } else if (queueSpec == null) {
      return "queue %s does not exist".formatted(queue.name());
    } else if (hasLapsed(spec.terms().heldUntil())) {
      return "the gang is held, and no hub has released it in time";
    } else if (queue.obstacle() != null && !gang.isBroken()) {
      return queue.obstacle();
    } else if (spec.terms().dismissal() != null && !gang.isBroken()) {
      return spec.terms().dismissal();
    }
    return gang.topologyWishes().stream()
        .filter(wish -> topology.tree().highestTierFor(wish) == null)
        .findFirst()
        .map(wish -> "no HyperNode has the tier name %s".formatted(wish.highestTierName()))
        .orElse(null);
  }

  private boolean hasLapsed(@Nullable Long hold) {
    return hold != null && hold <= timers.now();
  }

  private @Nullable Wait checkLimit(Gang gang, Queue queue) {
    Overrun overrun = queues.findOverrunBesidePromises(queue, gang.unmetMinResources());
    if (overrun == null) {
      return null;
    }
    Trigger headroom = new Trigger.Headroom(queues, queue, overrun.demand(), true);
    return new Wait(
        Reason.Cause.QUEUE_LIMIT,
        Set.of(headroom),
        () -> overrun.describe(SUBJECT, cluster.resources()) + beyondCards(gang));
  }

  private Wait lackOf(Gang gang, int resource, Amounts needed, Trigger trigger) {
    ResourceIndex resources = cluster.resources();
    Tally promised = queues.root().total().promised().total();
    return new Wait(
        Reason.Cause.NO_ROOM,
        Set.of(trigger),
        () ->
            "%s needs %s %s, but the cluster has %s free of %s in all%s%s"
                .formatted(
                    SUBJECT,
                    resources.format(resource, needed.get(resource)),
                    resources.nameOf(resource),
                    resources.format(resource, topology.tree().whole().free().get(resource)),
                    resources.format(resource, cluster.nodes().allocatable().get(resource)),
                    Overrun.describePromised(resource, promised.get(resource), resources),
                    beyondCards(gang)));
  }

  /** Totals alone would suggest that a pod which no card can hold has only to wait. */
  private String beyondCards(Gang gang) {
    String words = CardShortage.describe(Batch.group(gang.waiting()), cluster.nodes().all());
    return words == null ? "" : "; " + words;
  }
}
