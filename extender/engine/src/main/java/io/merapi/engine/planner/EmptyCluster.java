package io.merapi.engine.planner;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.cluster.Zones;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Gangs;
import io.merapi.engine.gang.Headcount;
import io.merapi.engine.gang.Member;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.placement.Outcome;
import io.merapi.engine.placement.Placer;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.queue.Queues;
import io.merapi.engine.share.Namespaces;
import io.merapi.engine.spec.Blueprint;
import io.merapi.engine.spec.DomainSpec;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.NumaReport;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.Preferences;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.ShapeSpec;
import io.merapi.engine.time.Timers;
import io.merapi.engine.topology.Topology;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The same nodes, HyperNodes and queues with no pod on them. What does not fit here cannot start by
 * waiting, evicting or reserving. It has books of its own, so a try costs nothing for each pod that
 * runs, and leaves no trace in the real ones. Third parties' filters are left out, as they may go
 * by other pods.
 */
public final class EmptyCluster {
  private static final String SUBJECT = "the gang";

  private final Cluster cluster = new Cluster();
  private final Topology topology = new Topology(cluster.nodes());
  private final Queues queues =
      new Queues(
          cluster.resources(),
          cluster.nodes().allocatable(),
          () -> topology.tree().whole().free(),
          () -> this.policy);
  private final Gangs gangs = new Gangs(cluster, queues, new Namespaces(), new Timers());
  private final Placer placer = new Placer(cluster, topology, queues);
  private Policy policy = Policy.DEFAULT;
  private long otherChanges;

  /** Call for every event. */
  public void apply(Event event) {
    switch (event) {
      case Event.PutNode(NodeSpec node) -> describeNode(node.name(), node);
      case Event.RemoveNode(String name) -> describeNode(name, null);
      case Event.PutNuma(String node, NumaReport report) ->
          cluster.describeNuma(node, idle(report));
      case Event.RemoveNuma(String node) -> cluster.describeNuma(node, null);
      case Event.PutDomain(DomainSpec domain) -> countIf(topology.describe(domain.name(), domain));
      case Event.RemoveDomain(String name) -> countIf(topology.describe(name, null));
      case Event.PutQueue(QueueSpec queue) -> countIf(queues.describe(queue.name(), queue));
      case Event.RemoveQueue(String name) -> countIf(queues.describe(name, null));
      case Event.SetPolicy(Policy next) -> {
        countIf(!next.equals(policy));
        policy = next;
        cluster.heedNuma(next.has(Policy.Feature.NUMA));
        cluster.setZones(Zones.allOpen(next.lending()));
        queues.notePolicyChanged();
      }
      default -> {}
    }
  }

  /** Changes whenever an answer may have. */
  long version() {
    return cluster.nodes().version() + otherChanges;
  }

  /** Why the blueprint's minimum would not start here, or null. */
  public @Nullable Reason tryOut(GroupSpec group, Blueprint blueprint) {
    Gang gang = gangs.obtain(group.ref());
    gangs.describe(gang, group);
    queues.arrange();
    addMembers(blueprint);
    Reason obstacle =
        place(gang, Quorum.of(blueprint.minMember(), blueprint.minTaskMember(), group.subGroups()));
    List.copyOf(gang.members()).forEach(member -> gangs.removePod(member.pod()));
    gangs.describe(gang, null);
    gangs.forgetIfEmpty(gang);
    return obstacle;
  }

  private @Nullable Reason place(Gang gang, Quorum wanted) {
    List<Member> able =
        gang.subGroups()
            .completableAmong(
                gang.waiting().stream().filter(member -> member.hindrance(0) == null).toList());
    if (!wanted.less(Headcount.of(able)).isEmpty()) {
      // With no hindrance, the PodGroup is at odds with its Job, and is left to the real pods.
      return gang.waiting().stream()
          .map(member -> member.hindrance(0))
          .filter(Objects::nonNull)
          .findFirst()
          .map(words -> new Reason(Reason.Cause.HINDERED_MEMBER, words))
          .orElse(null);
    }
    try (Trial trial = new Trial(cluster)) {
      Queue queue = Objects.requireNonNull(gang.queue());
      return placer.fit(trial, gang, queue, Batch.group(able), wanted)
              instanceof Outcome.Missed missed
          ? explain(gang, missed)
          : null;
    }
  }

  private Reason explain(Gang gang, Outcome.Missed missed) {
    List<Batch> homeless = missed.homeless();
    String words =
        homeless == null
            ? missed.overruns().getFirst().describe(SUBJECT, cluster.resources())
            : placer.explain(gang, homeless, SUBJECT);
    return new Reason(
        homeless == null ? Reason.Cause.QUEUE_LIMIT : Reason.Cause.NO_ROOM,
        "even with nothing else running, " + words);
  }

  private void addMembers(Blueprint blueprint) {
    Map<ShapeSpec, ShapeSpec> shapes = new HashMap<>();
    for (PodSpec pod : blueprint.pods()) {
      gangs.putPod(
          pod.with(
              shapes.computeIfAbsent(pod.shape(), own -> selfSufficient(own, blueprint.runs()))));
    }
  }

  /** Without an affinity to others' pods, which may be anywhere by the time that it matters. */
  private static ShapeSpec selfSufficient(ShapeSpec shape, List<Blueprint.Run> runs) {
    return new ShapeSpec(
        shape.request(),
        shape.nodeRule(),
        shape.hostPorts(),
        shape.affinity().stream()
            .filter(term -> runs.stream().anyMatch(run -> term.matches(run.sample())))
            .toList(),
        shape.antiAffinity(),
        shape.spread(),
        Preferences.NONE,
        shape.cards(),
        shape.numa(),
        shape.claims(),
        shape.habits());
  }

  private static NumaReport idle(NumaReport report) {
    return new NumaReport(
        report.layout(), List.of(), List.of(), NumaReport.Naming.EXACTLY, report.cards());
  }

  private void describeNode(String name, @Nullable NodeSpec spec) {
    Node known = cluster.nodes().find(name);
    if (!Objects.equals(known == null ? null : known.spec(), spec)) {
      if (known == null || spec == null) {
        topology.noteNodeCameOrWent();
      }
      cluster.describeNode(name, spec);
    }
  }

  private void countIf(boolean changed) {
    otherChanges += changed ? 1 : 0;
  }
}
