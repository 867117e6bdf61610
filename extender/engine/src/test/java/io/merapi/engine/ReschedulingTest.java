package io.merapi.engine;

import static io.merapi.engine.Measurements.measure;
import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.Lending;
import io.merapi.engine.spec.LoadPolicy;
import io.merapi.engine.spec.Rescheduling;
import io.merapi.engine.spec.Rescheduling.Levels;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReschedulingTest {
  private static final long MINUTE = 60_000;
  private static final long INTERVAL = 5 * MINUTE;
  private static final String SIZE = "cpu=10,memory=100,pods=20";

  private final World world = new World();

  @BeforeEach
  void threeNodes() {
    Stream.of("a", "b", "c").forEach(name -> world.node(name, SIZE));
    world.configure(policy(Set.of(), Map.of(), false));
  }

  @Test
  void justEnoughMovesToTheCoolNode() {
    startOnA(4, UnaryOperator.identity());
    lookAt("a=80,b=40,c=5");
    assertThat(world.evictor().evicted()).hasSize(2);
    assertThat(nodesOfJobs(4)).containsExactlyInAnyOrder("a", "a", "c", "c");
    assertThat(victims())
        .extracting(Decision.Victim::message)
        .containsOnly("to be moved to c, as the load of its node is high");

    // The average still shows the pods that have left.
    lookAt("a=60,b=40,c=19");
    assertThat(world.evictor().evicted()).hasSize(2);
  }

  @Test
  void theLowestPriorityGoesFirst() {
    startOnA(4, draft -> draft.priority(draft.name().equals("job2") ? 0 : 1));
    lookAt("a=60,b=40,c=5");
    assertThat(world.evictor().evicted()).containsExactly("job2-0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a=80,b=40,c=40", "a=50,b=5,c=5", "a=80", "b=5,c=5", "a=80,b=5/30,c=30"})
  void itTakesAHotNodeAndACoolOne(String loads) {
    startOnA(4, UnaryOperator.identity());
    lookAt(loads);
    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aPodThatWouldOnlyTakeItsHeatAlongStays() {
    startOnA(1, UnaryOperator.identity());
    lookAt("a=60,b=0,c=0");
    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aPodWithNoPlaceElsewhereStays() {
    startOnA(4, UnaryOperator.identity());
    world.stranger("sleeper", pod("cpu=10").runningOn("c"));
    lookAt("a=80,b=40,c=5");
    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aLentNodeTakesNone() {
    Lending.Hours always = new Lending.Hours(LocalTime.NOON, LocalTime.NOON);
    world.configure(
        policy(Set.of(), Map.of(), false)
            .lending(new Lending(Map.of("day", always), ZoneOffset.UTC, MINUTE, true)));
    world.node("c", SIZE, Lending.LABEL + "=day");
    world.start(gang("service").pods(4, movable().revocable()).minMember(1));
    lookAt("a=80,b=40,c=5");
    assertThat(world.evictor().evicted()).isEmpty();

    world.node("c", SIZE);
    lookAt("a=80,b=40,c=5");
    assertThat(world.evictor().evicted()).hasSize(1);
  }

  @Test
  void noPodIsMovedTwiceWhereverTheHeatGoes() {
    startOnA(4, UnaryOperator.identity());
    List<String> loads = List.of("a=80,b=5,c=5", "a=5,b=80,c=5", "a=5,b=5,c=80");
    for (int turn = 0; turn < 30; turn++) {
      lookAt(loads.get(turn % 3));
    }
    assertThat(world.evictor().evicted()).isNotEmpty().noneMatch(uid -> uid.contains("'"));
  }

  @Test
  void theNoteOnAPodGroupPinsItAfterARestart() {
    startOnA(4, draft -> draft.rescheduledAt(0));
    lookAt("a=80,b=5,c=5");
    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aGangMovesWholeOverAsManyNodesAsItsHeatNeeds() {
    world.stranger("busy", pod("cpu=1").runningOn("a"));
    world.start(gang("job").pods(2, movable()));
    lookAt("a=90,b=5,c=5");
    assertThat(world.nodesOf("job")).containsExactlyInAnyOrder("b", "c");
  }

  static Stream<Named<UnaryOperator<GangDraft>>> protections() {
    return Stream.of(
        Named.of("not preemptable", GangDraft::notPreemptable),
        Named.of("its own budget", draft -> draft.maxUnavailable(new GroupTerms.Count(0, false))),
        Named.of("too many pods", draft -> draft.pods(4, pod("").controlled().runningOn("a"))));
  }

  @ParameterizedTest
  @MethodSource("protections")
  void whatProtectsAGangKeepsItInPlace(UnaryOperator<GangDraft> protection) {
    startOnA(4, protection);
    lookAt("a=80,b=5,c=5");
    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void theSelectorsChooseWhoMayMove() {
    startOnA(4, UnaryOperator.identity());
    for (PolicyDraft policy :
        List.of(
            policy(Set.of("other"), Map.of(), false),
            policy(Set.of(), Map.of("app", "other"), false),
            policy(Set.of(), Map.of(), true))) {
      world.configure(policy);
      lookAt("a=80,b=5,c=5");
    }
    assertThat(world.evictor().evicted()).isEmpty();

    world.configure(policy(Set.of("default"), Map.of("app", "job"), false));
    lookAt("a=80,b=5,c=5");
    assertThat(world.evictor().evicted()).hasSize(2);
  }

  @Test
  void aDryRunNamesOneMoveOfANodeOnce() {
    world.configure(policy(Set.of(), Map.of(), false).evictionMode(EvictionPolicy.Mode.DRY_RUN));
    startOnA(4, UnaryOperator.identity());
    lookAt("a=80,b=5,c=5");
    lookAt("a=80,b=5,c=5");
    assertThat(world.evictor().evicted()).isEmpty();
    assertThat(victims()).hasSize(1);
  }

  private void startOnA(int jobs, UnaryOperator<GangDraft> change) {
    IntStream.range(0, jobs)
        .forEach(index -> world.start(change.apply(gang("job" + index).pods(1, movable()))));
  }

  /** Once the pods are old enough to move, and to show in the measurements. */
  private void lookAt(String loads) {
    world.runFor(Math.max(0, 30 * MINUTE - world.now()));
    measure(world, loads);
    world.runFor(INTERVAL);
  }

  private List<String> nodesOfJobs(int jobs) {
    return IntStream.range(0, jobs)
        .mapToObj(index -> world.nodesOf("job" + index).getFirst())
        .toList();
  }

  private List<Decision.Victim> victims() {
    return world.history().stream()
        .flatMap(each ->
            each instanceof Decision.Evict order ? order.victims().stream() : Stream.empty())
        .toList();
  }

  private static PodDraft movable() {
    return pod("cpu=1,pods=1").labelled("app=job").controlled().runningOn("a");
  }

  private static PolicyDraft policy(
      Set<String> queues, Map<String, String> labels, boolean onlyRevocable) {
    LoadPolicy off = LoadPolicy.OFF;
    Rescheduling rules =
        new Rescheduling(
            INTERVAL,
            new Levels(0.2, 0.2, 1),
            new Levels(0.5, 0.5, 1),
            queues,
            labels,
            onlyRevocable);
    return PolicyDraft.shipped()
        .loads(
            new LoadPolicy(
                off.window(),
                off.weights(),
                off.cpuLimit(),
                off.memoryLimit(),
                off.estimator(),
                rules));
  }
}
