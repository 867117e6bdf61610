package io.merapi.engine;

import io.merapi.engine.barrier.Barrier;
import io.merapi.engine.barrier.Plans;
import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.eviction.Budgets;
import io.merapi.engine.eviction.Departures;
import io.merapi.engine.gang.Gangs;
import io.merapi.engine.gang.Member;
import io.merapi.engine.inquiry.Chances;
import io.merapi.engine.inquiry.Entitlements;
import io.merapi.engine.inquiry.Inquiries;
import io.merapi.engine.inquiry.Overviews;
import io.merapi.engine.placement.Placer;
import io.merapi.engine.planner.Agenda;
import io.merapi.engine.planner.EmptyCluster;
import io.merapi.engine.planner.Planner;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.Overview;
import io.merapi.engine.protocol.QueueUsage;
import io.merapi.engine.protocol.Usage;
import io.merapi.engine.protocol.UsageHistory;
import io.merapi.engine.protocol.Verdict;
import io.merapi.engine.queue.Queues;
import io.merapi.engine.share.History;
import io.merapi.engine.share.Namespaces;
import io.merapi.engine.share.Shares;
import io.merapi.engine.spec.BudgetSpec;
import io.merapi.engine.spec.DomainSpec;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.MeasuredLoad;
import io.merapi.engine.spec.NamespaceSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.NumaReport;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.Shards;
import io.merapi.engine.spec.Successors;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Timers;
import io.merapi.engine.time.Timing;
import io.merapi.engine.topology.Topology;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler: events in, decisions out. Call it from one thread, and call {@link #decide} after
 * each batch of other calls and at each {@link #nextDeadline}. Times are in milliseconds since
 * 1970.
 */
public final class Engine {
  private static final Verdict UNKNOWN_POD = new Verdict.Refused("the pod has not been seen yet");
  private static final Verdict DIRECT_POD = new Verdict.Refused("the pod is in the direct lane");

  private final List<Decision> outbox = new ArrayList<>();
  private final Timers timers = new Timers();
  private final Agenda agenda = new Agenda(timers);
  private final Cluster cluster = new Cluster();
  private final Topology topology = new Topology(cluster.nodes());
  private final Queues queues =
      new Queues(
          cluster.resources(),
          cluster.nodes().allocatable(),
          () -> topology.tree().whole().free(),
          this::policy);
  private final Namespaces namespaces = new Namespaces();
  private final Budgets budgets = new Budgets();
  private final Gangs gangs = new Gangs(cluster, queues, namespaces, timers);
  private final Placer placer = new Placer(cluster, topology, queues);
  private final History history =
      new History(
          cluster.resources(), queues, namespaces, timers, this::policy, outbox::add, agenda::stir);
  private final State state =
      new State(
          cluster,
          topology,
          queues,
          gangs,
          new Shares(cluster, topology, queues, history, this::policy),
          placer,
          timers,
          this::policy);
  private final Departures departures = new Departures(state, agenda::disturb);
  private final DomainReports domainReports = new DomainReports(topology, outbox::add);
  private final QueueReports queueReports = new QueueReports(state, outbox::add);
  private final EmptyCluster empty = new EmptyCluster();
  private final Plans plans;
  private final Barrier barrier;
  private final Planner planner;
  private final Intake intake;
  private final Conditions conditions;
  private final Placeholders placeholders;
  private final Guests guests;
  private Policy policy = Policy.DEFAULT;
  private Successors successors = _ -> null;

  public Engine(Timing timing) {
    plans = new Plans(cluster, timers, timing, outbox::add, agenda::wake);
    planner =
        new Planner(
            state,
            empty,
            plans,
            agenda,
            budgets,
            departures,
            pod -> successors.of(pod),
            timing,
            outbox::add);
    barrier = new Barrier(state, plans, timing, planner.desk().backfill()::move, agenda::wake);
    intake = new Intake(state, plans, planner.desk().reservations(), agenda);
    conditions = new Conditions(state, plans, agenda);
    placeholders = new Placeholders(state, intake);
    guests = new Guests(cluster, gangs, placer, planner.desk().backfill());
  }

  /** Sets the time of the calls that follow. */
  public void setTime(long now) {
    timers.moveTo(now);
  }

  /** Without them, no pod is moved. They are asked during {@link #decide}. */
  public void setSuccessors(Successors source) {
    successors = source;
  }

  public void apply(Event event) {
    empty.apply(event);
    switch (event) {
      case Event.PutNode(NodeSpec node) -> intake.describeNode(node.name(), node);
      case Event.RemoveNode(String name) -> intake.describeNode(name, null);
      case Event.PutNuma(String node, NumaReport report) -> cluster.describeNuma(node, report);
      case Event.RemoveNuma(String node) -> cluster.describeNuma(node, null);
      case Event.PutPod(PodSpec pod) -> placeholders.putPod(pod);
      case Event.RemovePod(String uid) -> placeholders.removePod(uid);
      case Event.PutGroup(GroupSpec group, GroupPhase storedPhase, boolean storedReservation) ->
          intake.describeGroup(group.ref(), group, storedPhase, storedReservation);
      case Event.RemoveGroup(GroupRef ref) ->
          intake.describeGroup(ref, null, GroupPhase.PENDING, false);
      case Event.PutQueue(QueueSpec queue) -> intake.describeQueue(queue.name(), queue);
      case Event.RemoveQueue(String name) -> {
        intake.describeQueue(name, null);
        queueReports.forget(name);
      }
      case Event.PutDomain(DomainSpec domain) -> intake.describeDomain(domain.name(), domain);
      case Event.RemoveDomain(String name) -> {
        intake.describeDomain(name, null);
        domainReports.forget(name);
      }
      case Event.PutBudget(BudgetSpec budget) ->
          stirIf(budgets.describe(budget.namespace(), budget.name(), budget));
      case Event.RemoveBudget(String namespace, String name) ->
          stirIf(budgets.describe(namespace, name, null));
      case Event.PutNamespace(NamespaceSpec namespace) -> stirIf(namespaces.describe(namespace));
      case Event.RestoreUsage(UsageHistory stored) -> history.restore(stored);
      case Event.EvictionRefused(String culprit, List<String> spared, _) ->
          departures.noteRefusal(culprit, spared);
      case Event.SetPolicy(Policy newPolicy) -> setPolicy(newPolicy);
      case Event.SetLoads(Map<String, MeasuredLoad> byNode) -> conditions.measure(byNode);
      case Event.SetShared(Resources amounts) -> stirIf(state.shares().setShared(amounts));
      case Event.SetShards(Shards shards) -> setShards(shards);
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
    placeholders.review();
    domainReports.publishChanges();
    arrangeQueues();
    history.catchUp();
    if (planner.plan()) {
      queueReports.publishChanges();
      history.noteHoldings();
    }
    barrier.pump();
    List<Decision> decisions = List.copyOf(outbox);
    outbox.clear();
    return decisions;
  }

  /** When to decide again if nothing happens. Empty once the cluster is at rest. */
  public OptionalLong nextDeadline() {
    // A plan of the direct lane ends after the turns, and its end wakes its gang.
    return agenda.hasAwake() ? OptionalLong.of(timers.now()) : timers.next();
  }

  /** The filter verb for a pod of ours: see {@link Barrier#filter}. */
  public Verdict filter(String uid, @Nullable String nominatedNode, Set<String> offered) {
    arrangeQueues();
    Member member = gangs.findMember(uid);
    return ask(member, found -> barrier.filter(found, nominatedNode, offered));
  }

  /** The bind verb for a pod of ours: see {@link Barrier#arrive}. */
  public Verdict arrive(String uid, String node) {
    arrangeQueues();
    Member member = gangs.findMember(uid);
    return ask(member, found -> barrier.arrive(found, node));
  }

  /** The nodes on which room is planned or reserved for some gang. */
  public Set<String> promisedNodes() {
    Set<String> names = new HashSet<>(planner.desk().reservations().nodeNames());
    plans.plannedNodes().forEach(node -> names.add(node.name()));
    return names;
  }

  public Guests guests() {
    return guests;
  }

  /** Every queue whose object exists. */
  public List<QueueUsage> queueUsage() {
    arrangeQueues();
    return queueReports.usage(gang -> planner.causeOfWait(gang) != null);
  }

  public Inquiries inquiries() {
    arrangeQueues();
    return new Inquiries(state, planner);
  }

  public Chances chances() {
    arrangeQueues();
    return new Chances(state, planner.prospects(), empty);
  }

  public Overview overview() {
    return Overviews.of(state, planner, queueUsage());
  }

  public Map<String, Resources> entitlements() {
    arrangeQueues();
    return Entitlements.of(state);
  }

  public Usage usage() {
    return new Usage(
        queueUsage(),
        UsageReports.ofNamespaces(state, namespaces),
        UsageReports.ofGangs(state, planner),
        RoomReports.of(state),
        UsageReports.ofSharedNodes(state));
  }

  private Policy policy() {
    return policy;
  }

  private void arrangeQueues() {
    if (queues.arrange()) {
      state.shares().reconsider();
      agenda.wakeAll();
      agenda.stir();
    }
  }

  private void stirIf(boolean changed) {
    if (changed) {
      agenda.stir();
    }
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
    cluster.heedNuma(policy.has(Policy.Feature.NUMA));
    queues.notePolicyChanged();
    conditions.notePolicyChanged();
  }

  private void setShards(Shards shards) {
    if (!shards.equals(cluster.nodes().shards())) {
      cluster.nodes().setShards(shards);
      placer.configure(policy);
      plans.plannedNodes().forEach(plans::recheck);
      agenda.wakeAll();
      agenda.stir();
    }
  }

  private static Verdict ask(@Nullable Member member, Function<Member, Verdict> verb) {
    if (member == null) {
      return UNKNOWN_POD;
    }
    return member.membership().direct() ? DIRECT_POD : verb.apply(member);
  }

  private void withMember(String uid, Consumer<Member> action) {
    Optional.ofNullable(gangs.findMember(uid)).ifPresent(action);
  }
}
