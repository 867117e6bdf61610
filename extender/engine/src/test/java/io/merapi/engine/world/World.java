package io.merapi.engine.world;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.protocol.UsageHistory;
import io.merapi.engine.spec.BudgetSpec;
import io.merapi.engine.spec.DomainSpec;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.time.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An engine with stand-ins for all around it, in virtual time. Every bind that the engine orders is
 * checked against its promises. It starts with the queue {@code default}.
 */
public final class World {
  private static final int MOST_STEPS_TO_SETTLE = 50_000;

  private final Store store = new Store();
  private final Promises promises = new Promises(store);
  private final KubeScheduler scheduler = new KubeScheduler(this);
  private final Evictor evictor = new Evictor(this);
  private final List<Decision> decisions = new ArrayList<>();
  private final List<Object> history = new ArrayList<>();
  private final Random random;
  private Engine engine = new Engine(Timing.DEFAULT);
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

  public long now() {
    return now;
  }

  /** Every event and decision so far. */
  public List<Object> history() {
    return history;
  }

  public void apply(Event event) {
    history.add(event);
    store.note(event);
    engine.apply(event);
    if (!(event instanceof Event.SchedulerRefused)) {
      scheduler.retryAll();
    }
  }

  public void node(String name, String size) {
    node(name, size, "");
  }

  public void node(String name, String size, String labels) {
    apply(new Event.PutNode(Shorthand.node(name, size, labels)));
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
    apply(
        new Event.PutDomain(
            new DomainSpec(
                name, creationTime(), tier, "tier-" + tier, nodes, children, List.of())));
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

  public void deletePodsOf(String group) {
    store.membersOf(group).forEach(pod -> delete(pod.ref().uid()));
  }

  /** Lets the engine decide, and carries that out as the server would. */
  public void decide() {
    for (Decision decision : engine.decide()) {
      decisions.add(decision);
      history.add(decision);
      switch (decision) {
        case Decision.Nominate(PodRef pod, String node) -> {
          store.podReasons.remove(pod.uid());
          scheduler.noteNomination(pod.uid(), node);
        }
        case Decision.Withdraw(PodRef pod, _) -> scheduler.noteWithdrawal(pod.uid());
        case Decision.Bind(List<Decision.Placement> placements) -> {
          promises.checkBind(
              placements.stream()
                  .map(each -> Store.runningOn(store.pods.get(each.pod().uid()), each.node()))
                  .toList(),
              scheduler.bindingPods());
          placements.forEach(scheduler::noteBind);
        }
        case Decision.Demand demand -> store.demands.put(demand.group().name(), demand);
        case Decision.PodWaits(PodRef pod, String message) ->
            store.podReasons.put(pod.uid(), message);
        case Decision.GroupReport report -> store.groupReports.put(report.group().name(), report);
        case Decision.Evict order -> evictor.noteOrder(order);
        case Decision.StoreUsage(UsageHistory usage) -> store.usage = usage;
        case Decision.QueueReport report -> store.queueReports.put(report.name(), report);
        case Decision.DomainReport report -> store.domainReports.put(report.name(), report);
      }
    }
  }

  /** Lets time pass while kube-scheduler does nothing. */
  public void pass(long milliseconds) {
    run(now + milliseconds, false);
  }

  /** Lets everything work for so long. */
  public void runFor(long milliseconds) {
    run(now + milliseconds, true);
  }

  /** Lets everything work until nothing more will happen, and checks the promises of that state. */
  public void settle() {
    run(Long.MAX_VALUE, true);
    assertThat(scheduler.nominated()).as("the nominations at rest").isEmpty();
    assertThat(scheduler.held()).as("the held calls at rest").isEmpty();
    promises.checkEveryWaitHasAReason();
  }

  public void checkNoGangCouldStart() {
    promises.checkNoGangCouldStart();
  }

  /** Kills the extender and starts another. */
  public void restart() {
    history.add("restart");
    engine = new Engine(Timing.DEFAULT);
    engine.setTime(now);
    store.demands.clear();
    scheduler.noteExtenderDied();
    evictor.noteExtenderDied();
    store.listEverything(random).forEach(engine::apply);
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

  /** The present, or a little later so that no two objects are of one age. */
  private long creationTime() {
    lastCreationTime = Math.max(now, lastCreationTime + 1);
    return lastCreationTime;
  }

  private void run(long until, boolean withScheduler) {
    for (int steps = 0; ; steps++) {
      assertThat(steps)
          .as("the steps taken without coming to rest")
          .isLessThan(MOST_STEPS_TO_SETTLE);
      decide();
      if (!withScheduler || !(scheduler.step(random) || evictor.step())) {
        long next = Math.min(until, engine.nextDeadline().orElse(until));
        if (next == Long.MAX_VALUE || now == until) {
          return;
        }
        now = Math.max(now, next);
        engine.setTime(now);
      }
    }
  }
}
