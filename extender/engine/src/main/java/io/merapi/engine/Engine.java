package io.merapi.engine;

import io.merapi.engine.barrier.Barrier;
import io.merapi.engine.barrier.Plans;
import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.SetMap;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Gangs;
import io.merapi.engine.gang.Member;
import io.merapi.engine.placement.Placer;
import io.merapi.engine.planner.Agenda;
import io.merapi.engine.planner.Planner;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.QueueUsage;
import io.merapi.engine.protocol.Verdict;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.queue.Queues;
import io.merapi.engine.spec.DomainSpec;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.time.Timers;
import io.merapi.engine.time.Timing;
import io.merapi.engine.topology.Topology;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler: events in, decisions out. Call it from one thread, and call {@link #decide} after
 * each batch of other calls and at each {@link #nextDeadline}. Times are in milliseconds since
 * 1970.
 */
public final class Engine {
  private static final Verdict UNKNOWN_POD = new Verdict.Refused("the pod has not been seen yet");

  private final List<Decision> outbox = new ArrayList<>();
  private final Timers timers = new Timers();
  private final Agenda agenda = new Agenda(timers);
  private final Cluster cluster = new Cluster();
  private final Topology topology = new Topology(cluster.nodes());
  private final Queues queues = new Queues(cluster.resources(), cluster.nodes().allocatable());
  private final Gangs gangs = new Gangs(cluster, queues, timers);
  private final Placer placer = new Placer(cluster, topology);
  private final Guests guests = new Guests(cluster, gangs, placer);
  private final DomainReports domainReports = new DomainReports(topology, outbox::add);
  private final Plans plans;
  private final Barrier barrier;
  private final Planner planner;
  private final Intake intake;
  private Policy policy = Policy.DEFAULT;

  public Engine(Timing timing) {
    plans = new Plans(cluster, timers, timing, outbox::add, agenda::wake);
    barrier = new Barrier(cluster, placer, plans, timers, timing, agenda::wake);
    planner =
        new Planner(
            cluster, topology, queues, gangs, placer, plans, agenda, timers, timing, outbox::add);
    intake = new Intake(cluster, topology, queues, gangs, plans, agenda);
  }

  /** Sets the time of the calls that follow. */
  public void setTime(long now) {
    timers.moveTo(now);
  }

  public void apply(Event event) {
    switch (event) {
      case Event.PutNode(NodeSpec node) -> intake.describeNode(node.name(), node);
      case Event.RemoveNode(String name) -> intake.describeNode(name, null);
      case Event.PutPod(PodSpec pod) -> intake.putPod(pod);
      case Event.RemovePod(String uid) -> intake.removePod(uid);
      case Event.PutGroup(GroupSpec group, GroupPhase storedPhase, _) ->
          intake.describeGroup(group.ref(), group, storedPhase);
      case Event.RemoveGroup(GroupRef ref) -> intake.describeGroup(ref, null, GroupPhase.PENDING);
      case Event.PutQueue(QueueSpec queue) -> intake.describeQueue(queue.name(), queue);
      case Event.RemoveQueue(String name) -> intake.describeQueue(name, null);
      case Event.PutDomain(DomainSpec domain) -> intake.describeDomain(domain.name(), domain);
      case Event.RemoveDomain(String name) -> {
        intake.describeDomain(name, null);
        domainReports.forget(name);
      }
      case Event.PutBudget _,
          Event.RemoveBudget _,
          Event.PutNamespace _,
          Event.RestoreUsage _,
          Event.EvictionRefused _ -> {}
      case Event.SetPolicy(Policy newPolicy) -> setPolicy(newPolicy);
      case Event.SchedulerRefused(String uid, String message, boolean afterFilter) ->
          withMember(uid, member -> barrier.noteRefusal(member, message, afterFilter));
      case Event.BindAbandoned(String uid) -> withMember(uid, barrier::noteAbandonedBind);
      case Event.BindFailed(String uid, String message) ->
          withMember(uid, member -> barrier.noteFailedBind(member, message));
    }
  }

  /** Plans whatever the calls since the last one have made possible. */
  public List<Decision> decide() {
    timers.runDue();
    domainReports.publishChanges();
    planner.plan(policy);
    plans.pump();
    List<Decision> decisions = List.copyOf(outbox);
    outbox.clear();
    return decisions;
  }

  /** When to decide again if nothing happens. Empty once the cluster is at rest. */
  public OptionalLong nextDeadline() {
    return timers.next();
  }

  /** The filter verb for a pod of ours: see {@link Barrier#filter}. */
  public Verdict filter(String uid, @Nullable String nominatedNode, Set<String> offered) {
    Member member = gangs.findMember(uid);
    return member == null ? UNKNOWN_POD : barrier.filter(member, nominatedNode, offered);
  }

  /** The bind verb for a pod of ours: see {@link Barrier#arrive}. */
  public Verdict arrive(String uid, String node) {
    Member member = gangs.findMember(uid);
    return member == null ? UNKNOWN_POD : barrier.arrive(member, node);
  }

  public Guests guests() {
    return guests;
  }

  /** Every queue whose object exists. */
  public List<QueueUsage> queueUsage() {
    SetMap<Queue, Gang> byQueue = new SetMap<>();
    gangs.all().stream()
        .filter(gang -> gang.spec() != null)
        .forEach(gang -> byQueue.add(Objects.requireNonNull(gang.queue()), gang));
    List<QueueUsage> usage = new ArrayList<>();
    for (Queue queue : queues.all()) {
      QueueSpec spec = queue.spec();
      if (spec != null) {
        Map<GroupPhase, Integer> phases = new EnumMap<>(GroupPhase.class);
        byQueue.get(queue).forEach(gang -> phases.merge(gang.phase(), 1, Integer::sum));
        int unschedulable =
            (int) byQueue.get(queue).stream().filter(planner::isUnschedulable).count();
        usage.add(
            new QueueUsage(
                queue.name(),
                spec.weight(),
                queues.weightedShare(queue),
                0,
                cluster.resources().resourcesOf(queue.allocated().total()),
                Resources.NONE,
                Resources.NONE,
                phases,
                unschedulable));
      }
    }
    return usage;
  }

  private void setPolicy(Policy newPolicy) {
    if (newPolicy.equals(policy)) {
      return;
    }
    if (!newPolicy.has(Policy.Feature.ALLOCATION)) {
      plans.dropAll("the scheduler configuration has changed");
    }
    policy = newPolicy;

    placer.configure(policy);
    agenda.wakeAll();
  }

  private void withMember(String uid, Consumer<Member> action) {
    Optional.ofNullable(gangs.findMember(uid)).ifPresent(action);
  }
}
