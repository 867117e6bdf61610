package io.merapi.engine.world;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.UsageHistory;
import io.merapi.engine.spec.BudgetSpec;
import io.merapi.engine.spec.Disruption;
import io.merapi.engine.spec.DomainSpec;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.Loan;
import io.merapi.engine.spec.NamespaceSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.NumaReport;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.PodTimes;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.ShapeSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the API server holds, by name. It outlives the engine. */
public final class Store {
  public final Map<String, NodeSpec> nodes = new TreeMap<>();
  public final Map<String, NumaReport> numaReports = new TreeMap<>();
  public final Map<String, DomainSpec> domains = new TreeMap<>();
  public final Map<String, QueueSpec> queues = new TreeMap<>();
  public final Map<String, GroupSpec> groups = new TreeMap<>();
  public final Map<String, PodSpec> pods = new TreeMap<>();
  public final Map<String, Decision.GroupReport> groupReports = new TreeMap<>();
  public final Map<String, Decision.DomainReport> domainReports = new TreeMap<>();
  public final Map<String, Decision.Demand> demands = new TreeMap<>();
  public final Map<String, String> podReasons = new TreeMap<>();
  public final Map<String, Decision.QueueReport> queueReports = new TreeMap<>();
  public final Map<String, BudgetSpec> budgets = new TreeMap<>();
  public final Map<String, NamespaceSpec> namespaces = new TreeMap<>();
  public Policy policy = Policy.DEFAULT;
  public @Nullable UsageHistory usage;
  private Event.@Nullable SetLoads loads;

  public List<PodSpec> membersOf(String group) {
    return pods.values().stream().filter(pod -> group.equals(groupOf(pod))).toList();
  }

  public static @Nullable String groupOf(PodSpec pod) {
    return pod.membership() == null ? null : pod.membership().group().name();
  }

  public static PodSpec with(
      PodSpec pod, @Nullable String node, PodSpec.Phase phase, boolean terminating) {
    return new PodSpec(
        pod.ref(),
        pod.labels(),
        pod.shape(),
        node,
        phase,
        terminating,
        pod.times(),
        pod.membership(),
        pod.grant());
  }

  /** The pod as its binding leaves it. */
  public static PodSpec bound(PodSpec pod, String node, long now, Set<Loan> loans) {
    return new PodSpec(
        pod.ref(),
        pod.labels(),
        pod.shape(),
        node,
        PodSpec.Phase.RUNNING,
        false,
        new PodTimes(now, pod.times().activeDeadline(), null, pod.times().endless()),
        withLoans(pod.membership(), loans),
        Grant.NONE.with(pod.grant().claims()));
  }

  /** A bound pod with its cards, whose memory and cores are then what it requests. */
  public static PodSpec granted(PodSpec pod, Grant grant) {
    if (grant.isEmpty()) {
      return pod;
    }
    Map<String, Long> request = new HashMap<>(pod.shape().request().amounts());
    request.put(CardDraft.MEMORY, grant.memory());
    request.put(CardDraft.CORES, grant.cores());
    return new PodSpec(
        pod.ref(),
        pod.labels(),
        ShapeSpec.of(new Resources(request))
            .asking(pod.shape().cards())
            .aligning(pod.shape().numa()),
        pod.node(),
        pod.phase(),
        pod.terminating(),
        pod.times(),
        pod.membership(),
        grant);
  }

  static PodSpec terminating(PodSpec pod, long goneBy) {
    return new PodSpec(
        pod.ref(),
        pod.labels(),
        pod.shape(),
        pod.node(),
        pod.phase(),
        true,
        new PodTimes(
            pod.times().startedAt(), pod.times().activeDeadline(), goneBy, pod.times().endless()),
        pod.membership(),
        pod.grant());
  }

  /** The pod as its controller would make it again. */
  public static PodSpec again(PodSpec pod, String name) {
    return new PodSpec(
        new PodRef(name, pod.ref().namespace(), name),
        pod.labels(),
        pod.shape(),
        null,
        PodSpec.Phase.PENDING,
        false,
        new PodTimes(null, pod.times().activeDeadline(), null, pod.times().endless()),
        withLoans(pod.membership(), Set.of()),
        Grant.NONE);
  }

  private static PodSpec.Membership withLoans(PodSpec.Membership old, Set<Loan> loans) {
    Disruption terms = old.disruption();
    return new PodSpec.Membership(
        old.group(),
        old.role(),
        old.rank(),
        old.priority(),
        old.obstacle(),
        old.needsVolumes(),
        old.gated(),
        old.direct(),
        new Disruption(
            terms.preemptable(),
            terms.mayEvictOthers(),
            terms.cooldown(),
            terms.recreated(),
            loans));
  }

  public static PodSpec runningOn(PodSpec pod, String node) {
    return with(pod, node, PodSpec.Phase.RUNNING, false);
  }

  List<PodSpec> podsHoldingRoom() {
    return pods.values().stream().filter(PodSpec::holdsRoom).toList();
  }

  /** A status cannot be written to a PodGroup that is gone. */
  void noteReport(Decision.GroupReport report) {
    if (groups.containsKey(report.group().name())) {
      groupReports.put(report.group().name(), report);
    }
  }

  void note(Event event) {
    switch (event) {
      case Event.PutNode(NodeSpec node) -> nodes.put(node.name(), node);
      case Event.RemoveNode(String name) -> nodes.remove(name);
      case Event.PutNuma(String node, NumaReport report) -> numaReports.put(node, report);
      case Event.RemoveNuma(String node) -> numaReports.remove(node);
      case Event.PutDomain(DomainSpec domain) -> domains.put(domain.name(), domain);
      case Event.RemoveDomain(String name) -> {
        domains.remove(name);
        domainReports.remove(name);
      }
      case Event.PutQueue(QueueSpec queue) -> queues.put(queue.name(), queue);
      case Event.RemoveQueue(String name) -> {
        queues.remove(name);
        queueReports.remove(name);
      }
      case Event.PutBudget(BudgetSpec budget) -> budgets.put(budget.name(), budget);
      case Event.RemoveBudget(_, String name) -> budgets.remove(name);
      case Event.PutNamespace(NamespaceSpec namespace) ->
          namespaces.put(namespace.name(), namespace);
      case Event.PutGroup(GroupSpec group, _, _) -> groups.put(group.ref().name(), group);
      case Event.RemoveGroup(GroupRef ref) -> {
        groups.remove(ref.name());
        groupReports.remove(ref.name());
      }
      case Event.PutPod(PodSpec pod) -> pods.put(pod.ref().uid(), pod);
      case Event.RemovePod(String uid) -> {
        pods.remove(uid);
        podReasons.remove(uid);
      }
      case Event.SetPolicy(Policy next) -> policy = next;
      case Event.SetLoads latest -> loads = latest;
      case Event.SchedulerRefused _,
          Event.SetShared _,
          Event.BindAbandoned _,
          Event.BindFailed _,
          Event.EvictionRefused _,
          Event.SetShards _,
          Event.RestoreUsage _ -> {}
    }
  }

  /** What a new engine hears, in no helpful order. */
  public List<Event> listEverything(Random random) {
    List<Event> events = listObjects(random);
    if (loads != null) {
      events.add(random.nextInt(events.size()), loads);
    }
    if (usage != null) {
      events.add(random.nextInt(events.size()), new Event.RestoreUsage(usage));
    }
    return events;
  }

  /** The part of that which comes from watches, and which they may repeat at any time. */
  public List<Event> listObjects(Random random) {
    List<Event> events = new ArrayList<>(List.of(new Event.SetPolicy(policy)));
    nodes.values().forEach(node -> events.add(new Event.PutNode(node)));
    numaReports.forEach((node, report) -> events.add(new Event.PutNuma(node, report)));
    domains.values().forEach(domain -> events.add(new Event.PutDomain(domain)));
    queues.values().forEach(queue -> events.add(new Event.PutQueue(queue)));
    pods.values().forEach(pod -> events.add(new Event.PutPod(pod)));
    groups.forEach((name, group) -> {
      Decision.GroupReport report = groupReports.get(name);
      events.add(
          new Event.PutGroup(
              group,
              report == null ? GroupPhase.PENDING : report.phase(),
              report != null && report.booking() != null));
    });
    budgets.values().forEach(budget -> events.add(new Event.PutBudget(budget)));
    namespaces.values().forEach(namespace -> events.add(new Event.PutNamespace(namespace)));
    Collections.shuffle(events, random);
    return events;
  }
}
