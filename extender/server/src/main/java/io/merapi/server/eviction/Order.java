package io.merapi.server.eviction;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Decision.Victim;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.Policy;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One order to evict, carried out once. Kubernetes cannot evict several pods in one transaction, so
 * everything that could refuse is asked before the first pod goes.
 */
final class Order {
  /** The engine plans again after 30 s, and must not find an old order still at work. */
  static final Duration PATIENCE = Duration.ofSeconds(20);

  private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

  /** The API server sleeps half a second whenever two writes to a budget collide. */
  private static final int PARALLEL_REQUESTS = 32;

  /** A monotonic clock in nanoseconds, and a way to let it run on. */
  record Time(LongSupplier nanos, LongConsumer sleep) {}

  /**
   * What became of an order.
   *
   * @param evicted with the pods as they last were
   * @param spared those that are left for the refusal; the rest had gone by themselves
   */
  record Outcome(Map<Victim, Pod> evicted, List<Victim> spared, Optional<Refusal> refusal) {}

  private final Decision.Evict decision;
  private final EvictionApi api;
  private final Supplier<Policy> policy;
  private final Time time;
  private final long deadline;
  private final Map<Victim, Pod> evicted = new ConcurrentHashMap<>();

  /** Its time runs from now, however long it waits to be carried out. */
  Order(Decision.Evict decision, EvictionApi api, Supplier<Policy> policy, Time time) {
    this.decision = decision;
    this.api = api;
    this.policy = policy;
    this.time = time;
    deadline = newDeadline();
  }

  Outcome carryOut() {
    Optional<Refusal> refusal =
        untilRefused(decision.victims(), PARALLEL_REQUESTS, this::rehearse)
            .or(this::checkBudgets)
            .or(() -> untilRefused(gangs(), 1, this::evictGang));
    List<Victim> spared =
        decision.victims().stream()
            .filter(victim -> refusal.isPresent() && isSpared(victim, refusal.get()))
            .toList();
    return new Outcome(Map.copyOf(evicted), spared, refusal);
  }

  Outcome abandon(Veto veto) {
    Refusal refusal = new Refusal(veto.pod(), Refusal.Kind.FIRM, veto.message());
    return new Outcome(Map.of(), decision.victims(), Optional.of(refusal));
  }

  private boolean isSpared(Victim victim, Refusal refusal) {
    return victim.pod().equals(refusal.pod()) || (!evicted.containsKey(victim) && isLive(victim));
  }

  private Optional<Refusal> rehearse(Victim victim) {
    return isLive(victim)
        ? persist(deadline, () -> callOff(victim).or(() -> api.rehearse(victim.pod())))
        : Optional.empty();
  }

  private Optional<Refusal> checkBudgets() {
    Map<String, List<Pod>> byNamespace =
        decision.victims().stream()
            .flatMap(victim -> api.findLive(victim.pod()).stream())
            .collect(groupingBy(pod -> pod.getMetadata().getNamespace()));
    return untilRefused(
        byNamespace.values(),
        PARALLEL_REQUESTS,
        pods -> persist(deadline, () -> api.checkBudgets(pods)));
  }

  private Collection<List<Victim>> gangs() {
    return decision.victims().stream()
        .collect(groupingBy(Victim::group, LinkedHashMap::new, toList()))
        .values();
  }

  /** Once a gang has lost a pod, only the API server stops the rest: they are of no use alone. */
  private Optional<Refusal> evictGang(List<Victim> gang) {
    List<Victim> live = gang.stream().filter(this::isLive).toList();
    if (live.isEmpty()) {
      return Optional.empty();
    }
    Victim first = live.getFirst();
    return persist(deadline, () -> callOff(first).or(() -> evict(first)))
        .or(() ->
            untilRefused(
                live.subList(1, live.size()),
                PARALLEL_REQUESTS,
                victim -> persist(newDeadline(), () -> evict(victim))));
  }

  /** A pod that has ended meanwhile is left, with its logs. */
  private Optional<Refusal> evict(Victim victim) {
    return api.findLive(victim.pod())
        .flatMap(pod -> {
          Optional<Refusal> refusal = api.evict(victim.pod());
          if (refusal.isEmpty()) {
            evicted.put(victim, pod);
          }
          return refusal;
        });
  }

  private Optional<Refusal> callOff(Victim victim) {
    Policy current = policy.get();
    String why;
    if (current.eviction().mode() != EvictionPolicy.Mode.ON || !allows(current, victim.ground())) {
      why = "eviction has been switched off";
    } else if (!api.exists(victim.ground().hasAWinner() ? decision.gang() : victim.group())) {
      why = "the PodGroup that it was for is gone";
    } else if (hasPassed(deadline)) {
      why = "it could not be done within %d s".formatted(PATIENCE.toSeconds());
    } else {
      return Optional.empty();
    }
    return Optional.of(new Refusal(victim.pod(), Refusal.Kind.CALLED_OFF, why));
  }

  private static boolean allows(Policy policy, Decision.Ground ground) {
    return switch (ground) {
      case PREEMPT -> policy.has(Policy.Feature.PREEMPT);
      case RECLAIM -> policy.has(Policy.Feature.RECLAIM);
      case RECALL -> policy.has(Policy.Feature.PREEMPT) || policy.has(Policy.Feature.RECLAIM);
      case RELEASE -> true;
      case MOVE, CONSOLIDATE -> policy.defragmentation().mode() == EvictionPolicy.Mode.ON;
      case RESCHEDULE -> policy.loads().rescheduling() != null;
      case DRAIN -> policy.lending() != null && policy.lending().drainPeriod() != null;
      case CARD_FAULT -> policy.has(Policy.Feature.EVICT_ON_CARD_FAULT);
    };
  }

  private Optional<Refusal> persist(long until, Supplier<Optional<Refusal>> attempt) {
    long pause = FIRST_PAUSE.toNanos();
    while (true) {
      Optional<Refusal> refusal = attempt.get();
      if (refusal.isEmpty()
          || refusal.get().kind() != Refusal.Kind.PASSING
          || hasPassed(until - pause)) {
        return refusal;
      }
      time.sleep().accept(pause);
      pause = Math.min(2 * pause, LONGEST_PAUSE.toNanos());
    }
  }

  /**
   * Starts no step after a refusal, and returns the first once all that were started have ended.
   */
  private static <T> Optional<Refusal> untilRefused(
      Collection<T> items, int parallelism, Function<T, Optional<Refusal>> step) {
    Queue<Refusal> refusals = new ConcurrentLinkedQueue<>();
    Queue<T> waiting = new ConcurrentLinkedQueue<>(items);
    // Workers share the items, so that one slow step holds up no other.
    IntStream.range(0, Math.min(parallelism, items.size()))
        .boxed()
        .gather(
            Gatherers.mapConcurrent(
                parallelism,
                worker -> {
                  Stream.generate(waiting::poll)
                      .takeWhile(item -> item != null && refusals.isEmpty())
                      .forEach(item -> step.apply(item).ifPresent(refusals::add));
                  return worker;
                }))
        .forEach(_ -> {});
    return Optional.ofNullable(refusals.peek());
  }

  private boolean isLive(Victim victim) {
    return api.findLive(victim.pod()).isPresent();
  }

  private long newDeadline() {
    return time.nanos().getAsLong() + PATIENCE.toNanos();
  }

  private boolean hasPassed(long moment) {
    return time.nanos().getAsLong() - moment >= 0;
  }
}
