package io.merapi.server.eviction;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.Policy;
import io.merapi.server.eviction.Refusal.Kind;
import io.merapi.translate.configuration.SchedulerConfiguration;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Orders to evict the gangs a and b, of two pods each. */
class OrderTest {
  private static final List<String> PODS = List.of("a0", "b0", "a1", "b1");

  private final AtomicLong nanos = new AtomicLong();
  private final List<String> evictions = new CopyOnWriteArrayList<>();
  private final Set<String> gone = ConcurrentHashMap.newKeySet();
  private final Map<String, Supplier<Kind>> answers = new ConcurrentHashMap<>();
  private volatile Policy policy = Policy.DEFAULT;
  private volatile boolean winnerExists = true;

  private final Order order =
      new Order(
          new Decision.Evict(
              new GroupRef("team", "winner"), PODS.stream().map(OrderTest::victim).toList(), false),
          new ScriptedApi(),
          () -> policy,
          new Order.Time(nanos::get, nanos::addAndGet));

  @Test
  void gangsGoOneAfterAnother() {
    Order.Outcome outcome = order.carryOut();
    assertThat(evictions).containsExactly("a0", "a1", "b0", "b1");
    assertThat(outcome.evicted()).hasSize(4);
    assertThat(outcome.refusal()).isEmpty();
  }

  @Test
  void aVetoSparesAllAndNamesItsPod() {
    Order.Outcome outcome = order.abandon(new Veto(victim("b0").pod(), "it is busy"));
    assertThat(outcome.refusal())
        .hasValue(new Refusal(victim("b0").pod(), Kind.FIRM, "it is busy"));
    assertThat(outcome.spared()).hasSize(4);
    assertThat(evictions).isEmpty();
  }

  @Test
  void oneRefusedDryRunSparesAll() {
    answers.put("rehearse b1", () -> Kind.FIRM);
    assertStopped(Kind.FIRM, "b1", "a0", "b0", "a1", "b1");
    assertThat(evictions).isEmpty();
    assertThat(nanos).as("time spent on retries").hasValue(0);
  }

  @Test
  void aBudgetThatCoversOnlySomeSparesAll() {
    answers.put("budgets b1", () -> Kind.FIRM);
    assertStopped(Kind.FIRM, "b1", "a0", "b0", "a1", "b1");
    assertThat(evictions).isEmpty();
  }

  @Test
  void aLateRefusalSparesWhatIsLeft() {
    answers.put("evict b0", () -> Kind.FIRM);
    assertStopped(Kind.FIRM, "b0", "b0", "b1");
    assertThat(evictions).containsExactly("a0", "a1");
  }

  @Test
  void aPodThatHasGoneIsNotAskedFor() {
    gone.add("a0");
    answers.put("rehearse a0", () -> Kind.FIRM);
    assertThat(order.carryOut().refusal()).isEmpty();
    assertThat(evictions).containsExactly("a1", "b0", "b1");
  }

  @Test
  void throttlingIsWaitedOut() {
    answers.put("evict a1", () -> nanos.get() < 3_000_000_000L ? Kind.PASSING : null);
    assertThat(order.carryOut().refusal()).isEmpty();
    assertThat(evictions).containsExactly("a0", "a1", "b0", "b1");
  }

  @Test
  void retriesEndBeforeTheEngineGivesUp() {
    answers.put("evict a0", () -> Kind.PASSING);
    assertStopped(Kind.PASSING, "a0", "a0", "b0", "a1", "b1");
    assertThat(nanos.get()).isBetween(Order.PATIENCE.toNanos() / 2, Order.PATIENCE.toNanos());
  }

  @Test
  void anOrderThatWaitedTooLongForItsTurnEvictsNothing() {
    nanos.set(Order.PATIENCE.toNanos());
    assertThat(order.carryOut().spared()).hasSize(4);
    assertThat(evictions).isEmpty();
  }

  @Test
  void nothingIsEvictedForAGangThatIsGone() {
    winnerExists = false;
    assertThat(order.carryOut().spared()).hasSize(4);
    assertThat(evictions).isEmpty();
  }

  @Test
  void theSwitchStopsAnOrderOnceTheGangAtHandIsWhollyEvicted() {
    answers.put(
        "evict a0",
        () -> {
          policy =
              SchedulerConfiguration.parse("actions: allocate".getBytes(StandardCharsets.UTF_8))
                  .policy();
          return null;
        });
    assertStopped(Kind.CALLED_OFF, "b0", "b0", "b1");
    assertThat(evictions).containsExactly("a0", "a1");
  }

  private void assertStopped(Kind kind, String culprit, String... spared) {
    Order.Outcome outcome = order.carryOut();
    assertThat(outcome.refusal().map(Refusal::kind)).hasValue(kind);
    assertThat(outcome.refusal().map(refusal -> refusal.pod().name())).hasValue(culprit);
    assertThat(outcome.spared()).extracting(victim -> victim.pod().name()).containsExactly(spared);
  }

  private static Decision.Victim victim(String pod) {
    return new Decision.Victim(
        ref(pod),
        new GroupRef("team", pod.substring(0, 1)),
        Decision.Ground.PREEMPT,
        "for a test",
        0);
  }

  private static PodRef ref(String pod) {
    return new PodRef(pod, "team", pod);
  }

  private final class ScriptedApi implements EvictionApi {
    @Override
    public Optional<Pod> findLive(PodRef pod) {
      var metadata = new PodBuilder().withNewMetadata().withNamespace("team").withName(pod.name());
      return Optional.of(metadata.endMetadata().build()).filter(_ -> !gone.contains(pod.name()));
    }

    @Override
    public boolean exists(GroupRef group) {
      return winnerExists;
    }

    @Override
    public Optional<Refusal> rehearse(PodRef pod) {
      return answer("rehearse", pod.name());
    }

    @Override
    public Optional<Refusal> checkBudgets(List<Pod> pods) {
      Stream<String> names = pods.stream().map(pod -> pod.getMetadata().getName());
      return names.flatMap(name -> answer("budgets", name).stream()).findFirst();
    }

    @Override
    public Optional<Refusal> evict(PodRef pod) {
      Optional<Refusal> refusal = answer("evict", pod.name());
      if (refusal.isEmpty()) {
        evictions.add(pod.name());
      }
      return refusal;
    }

    private Optional<Refusal> answer(String call, String pod) {
      return Optional.ofNullable(answers.get(call + " " + pod))
          .map(Supplier::get)
          .map(kind -> new Refusal(ref(pod), kind, "no"));
    }
  }
}
