package io.merapi.engine.world;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.protocol.UsageHistory;
import io.merapi.engine.spec.BudgetSpec;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.DomainSpec;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.time.Timing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An engine with stand-ins for all around it, in virtual time. Every bind that the engine orders is
 * checked against its promises. It starts with the queue {@code default}.
 */
public final class World {
  private static final int MOST_STEPS_TO_SETTLE = 50_000;

  private final Store store = new Store();
  private final Watches watches = new Watches(this::deliver);
  private final Budgets budgets = new Budgets(this);
  private final KubeScheduler scheduler = new KubeScheduler(this);
  private final Evictor evictor = new Evictor(this);
  private final List<Decision> decisions = new ArrayList<>();
  private final List<Object> history = new ArrayList<>();
  private final List<Observer> observers = new ArrayList<>();
  private final NavigableMap<Long, List<Runnable>> calendar = new TreeMap<>();
  private final Random random;
  private Outlook outlook = new Outlook();
  private Engine engine = newEngine();
  private long now;
  private long lastCreationTime;

  public World() {
    this(new Random(0));
  }

  public World(Random random) {
    this.random = random;
    queue("default", 1, "");
  }

  public Store store() {
    return store;
  }

  public Engine engine() {
    return engine;
  }

  public KubeScheduler scheduler() {
    return scheduler;
  }

  public Evictor evictor() {
    return evictor;
  }

  public Watches watches() {
    return watches;
  }

  public Budgets budgets() {
    return budgets;
  }

  public Outlook outlook() {
    return outlook;
  }

  public void observe(Observer observer) {
    observers.add(observer);
  }

  /** Does this when that moment comes. */
  public void at(long moment, Runnable action) {
    calendar.computeIfAbsent(moment, _ -> new ArrayList<>()).add(action);
  }

  public long now() {
    return now;
  }

  /** Every decision so far, and every event in the order in which the engine heard of it. */
  public List<Object> history() {
    return history;
  }

  public void apply(Event event) {
    store.note(event);
    watches.send(event);
    observers.forEach(observer -> observer.happened(event));
    if (event instanceof Event.PutPod || event instanceof Event.RemovePod) {
      budgets.update();
    }
  }

  public void node(String name, String size) {
    node(name, size, "");
  }

  public void node(String name, String size, String labels) {
    apply(new Event.PutNode(Shorthand.node(name, size, labels)));
  }

  public void put(CardDraft node) {
    apply(new Event.PutNode(node.build()));
  }

  /** The UUIDs of each bound member's cards, in the order of the members' names. */
  public List<String> cardsOf(String group) {
    return sharesOf(group).map(CardShare::card).toList();
  }

  /** Their MIG instances, each as "CARD PROFILE@START". */
  public List<String> cutsOf(String group) {
    return sharesOf(group)
        .map(
            share -> "%s %s@%d".formatted(share.card(), share.cut().profile(), share.cut().start()))
        .toList();
  }

  private Stream<CardShare> sharesOf(String group) {
    return store.membersOf(group).stream()
        .filter(PodSpec::holdsRoom)
        .flatMap(pod -> pod.grant().shares().stream());
  }

  /** Adds the nodes NAME-0, NAME-1 and so on. */
  public Set<String> nodes(String name, int count, String size) {
    Set<String> names =
        IntStream.range(0, count)
            .mapToObj(index -> name + "-" + index)
            .collect(Collectors.toCollection(TreeSet::new));
    names.forEach(each -> node(each, size));
    return names;
  }

  /** Adds such nodes under a HyperNode of tier 1. */
  public void rack(String name, int count, String size) {
    domain(name, 1, nodes(name, count, size), Set.of());
  }

  /** Its tier is named "tier-1", "tier-2" and so on. */
  public void domain(String name, int tier, Set<String> nodes, Set<String> children) {
    domain(name, tier, nodes, children, Set.of());
  }

  public void domain(
      String name, int tier, Set<String> nodes, Set<String> children, Set<String> deadRails) {
    apply(
        new Event.PutDomain(
            new DomainSpec(
                name,
                creationTime(),
                tier,
                "tier-" + tier,
                nodes,
                children,
                deadRails,
                List.of())));
  }

  public void queue(String name, int weight, String capability) {
    put(QueueDraft.queue(name).weight(weight).capability(capability));
  }

  /** Creates a queue, or changes it. */
  public void put(QueueDraft queue) {
    QueueSpec old = store.queues.get(queue.name());
    apply(new Event.PutQueue(queue.build(old == null ? creationTime() : old.createdAt())));
  }

  public void configure(PolicyDraft policy) {
    apply(new Event.SetPolicy(policy.build()));
  }

  /** Puts a PodDisruptionBudget, whose figure stays as it is until it is put again. */
  public void budget(String name, String podLabels, int allowed) {
    apply(
        new Event.PutBudget(
            new BudgetSpec(PodDraft.NAMESPACE, name, HasLabels.of(podLabels), allowed)));
  }

  public void submit(GangDraft gang) {
    putGroup(gang);
    gang.members().forEach(this::put);
  }

  /** Submits a gang, and lets everything work that needs no time. */
  public void start(GangDraft gang) {
    submit(gang);
    runFor(0);
  }

  /** Lets all of a gang's pods succeed, and everything work that needs no time. */
  public void finish(String group) {
    store.membersOf(group).forEach(pod -> end(pod.ref().uid(), PodSpec.Phase.SUCCEEDED));
    runFor(0);
  }

  /** As the queue's status shows them. */
  public long gpusOf(String queue) {
    return store.queueReports.get(queue).allocated().amounts().getOrDefault(Shorthand.GPU, 0L);
  }

  /** Creates the PodGroup alone, or changes it. */
  public void putGroup(GangDraft gang) {
    GroupSpec old = store.groups.get(gang.name());
    apply(
        new Event.PutGroup(
            gang.group(old == null ? creationTime() : old.createdAt()), GroupPhase.PENDING, false));
  }

  public void put(PodSpec pod) {
    apply(new Event.PutPod(pod));
  }

  /** Adds a pod of another scheduler. */
  public void stranger(String name, PodDraft pod) {
    put(pod.build(name, null));
  }

  public void end(String pod, PodSpec.Phase phase) {
    PodSpec old = store.pods.get(pod);
    put(Store.with(old, old.node(), phase, false));
  }

  public void terminate(String pod) {
    put(Store.terminating(store.pods.get(pod), now + Evictor.GRACE_PERIOD));
  }

  public void delete(String pod) {
    apply(new Event.RemovePod(pod));
  }

  /** Deletes a pod, if it exists. One that has a controller is made again. */
  public void lose(String uid) {
    PodSpec pod = store.pods.get(uid);
    if (pod != null) {
      delete(uid);
      if (pod.membership() != null && pod.membership().disruption().recreated()) {
        put(Store.again(pod, uid + "'"));
      }
    }
  }

  public void deletePodsOf(String group) {
    store.membersOf(group).forEach(pod -> delete(pod.ref().uid()));
  }

  /** Lets the engine decide, and carries that out as the server would. */
  public void decide() {
    List<Decision> batch = engine.decide();
    for (Decision decision : batch) {
      decisions.add(decision);
      history.add(decision);
      switch (decision) {
        case Decision.Nominate(PodRef pod, String node) -> {
          store.podReasons.remove(pod.uid());
          scheduler.noteNomination(pod.uid(), node);
        }
        case Decision.Withdraw(PodRef pod, _) -> scheduler.noteWithdrawal(pod.uid());
        case Decision.Bind(List<Decision.Placement> placements, _) -> {
          Promises.checkBind(outlook.bound(now), placements);
          placements.forEach(scheduler::noteBind);
        }
        case Decision.Demand demand -> store.demands.put(demand.group().name(), demand);
        case Decision.PodWaits(PodRef pod, String message) ->
            store.podReasons.put(pod.uid(), message);
        case Decision.GroupReport report -> store.noteReport(report);
        case Decision.Evict order -> evictor.noteOrder(order);
        case Decision.StoreUsage(UsageHistory usage) -> store.usage = usage;
        case Decision.QueueReport report -> store.queueReports.put(report.name(), report);
        case Decision.DomainReport report -> store.domainReports.put(report.name(), report);
      }
      outlook.note(decision);
    }
    observers.forEach(observer -> observer.decided(batch));
  }

  /** Lets time pass while kube-scheduler does nothing. */
  public void pass(long milliseconds) {
    run(now + milliseconds, false, Long.MAX_VALUE);
  }

  /** Lets everything work for so long. */
  public void runFor(long milliseconds) {
    run(now + milliseconds, true, Long.MAX_VALUE);
  }

  /** Lets everything work until nothing more will happen, and checks the promises of that state. */
  public void settle() {
    settleUntilLull(Long.MAX_VALUE);
  }

  /** The same, but stops as soon as nothing will happen for so long. */
  public void settleUntilLull(long lull) {
    run(Long.MAX_VALUE, true, lull);
    assertThat(scheduler.nominated()).as("the nominations at rest").isEmpty();
    assertThat(scheduler.held()).as("the held calls at rest").isEmpty();
    Promises.checkEveryWaitHasAReason(store);
  }

  /** Kills the extender and starts another. */
  public void restart() {
    history.add("restart");
    engine = newEngine();
    engine.setTime(now);
    store.demands.clear();
    scheduler.noteExtenderDied();
    evictor.noteExtenderDied();
    watches.noteExtenderDied();
    outlook = new Outlook();
    observers.forEach(Observer::restarted);
    store.listEverything(random).forEach(this::deliver);
    decide();
  }

  /** The decisions since the last call. */
  public List<Decision> takeDecisions() {
    List<Decision> taken = List.copyOf(decisions);
    decisions.clear();
    return taken;
  }

  /** The node of each bound member, in the order of their names. */
  public List<String> nodesOf(String group) {
    return store.membersOf(group).stream().filter(PodSpec::holdsRoom).map(PodSpec::node).toList();
  }

  public @Nullable String nodeOf(String pod) {
    return store.pods.get(pod).node();
  }

  public Decision.GroupReport report(String group) {
    return store.groupReports.get(group);
  }

  public @Nullable String reason(String group) {
    Reason reason = report(group).reason();
    return reason == null ? null : reason.message();
  }

  public @Nullable String podReason(String pod) {
    return store.podReasons.get(pod);
  }

  private Engine newEngine() {
    Engine fresh = new Engine(Timing.DEFAULT);
    fresh.setSuccessors(ref -> {
      PodSpec pod = store.pods.get(ref.uid());
      return pod == null ? null : Store.again(pod, ref.uid() + "-next");
    });
    return fresh;
  }

  /** The present, or a little later so that no two objects are of one age. */
  private long creationTime() {
    lastCreationTime = Math.max(now, lastCreationTime + 1);
    return lastCreationTime;
  }

  private void deliver(Event event) {
    history.add(event);
    outlook.note(event);
    engine.apply(event);
    observers.forEach(observer -> observer.delivered(event));
    if (!(event instanceof Event.SchedulerRefused)) {
      scheduler.retryAll();
    }
  }

  private void run(long until, boolean withScheduler, long lull) {
    for (int steps = 0; ; steps++) {
      assertThat(steps)
          .as("the steps taken without coming to rest")
          .isLessThan(MOST_STEPS_TO_SETTLE);
      decide();
      if (!calendar.isEmpty() && calendar.firstKey() <= now) {
        calendar.pollFirstEntry().getValue().forEach(Runnable::run);
      } else if (!withScheduler || !(scheduler.step(random) || evictor.step())) {
        long next = Math.min(until, engine.nextDeadline().orElse(until));
        next = calendar.isEmpty() ? next : Math.min(next, calendar.firstKey());
        if (next == Long.MAX_VALUE || now == until || next - now > lull) {
          return;
        }
        now = Math.max(now, next);
        history.add(Duration.ofMillis(now));
        engine.setTime(now);
      }
    }
  }
}
