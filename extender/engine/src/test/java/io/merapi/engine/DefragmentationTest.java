package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.Defragmentation;
import io.merapi.engine.spec.EvictionPolicy.Mode;
import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.Store;
import io.merapi.engine.world.World;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DefragmentationTest {
  private static final long MINUTE = 60_000;

  private final World world = new World();

  /** C16. The new pods come back in any order, and a stream of small jobs wants their room. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void twoMovesInAChainStartTheJob(int seed) {
    Random random = new Random(seed);
    world.evictor().stopAfter(() -> 1_000L + random.nextInt(25_000));
    fragment(UnaryOperator.identity());
    world.configure(moving(Mode.ON, 4, 20));
    world.start(gang("late").pods(1, "gpu=4"));
    world.start(gang("rival").pods(1, "gpu=1").notPreemptable());
    world.settle();

    assertThat(world.evictor().evicted()).hasSize(2).contains("b2-0");
    assertThat(world.nodesOf("late")).containsExactly("b");
    assertThat(List.of("a1", "b2", "c1")).allMatch(job -> world.nodesOf(job).size() == 1);
    assertThat(world.nodesOf("rival")).isEmpty();
    assertThat(orders().getFirst().victims())
        .extracting(Decision.Victim::message)
        .allMatch(
            words -> words.matches("to be moved to [ac], so that PodGroup test/late can start"));
  }

  @Test
  void nothingMovesUnlessItIsTurnedOn() {
    fragment(UnaryOperator.identity());
    assertThatLateWaits();
    assertThat(orders()).isEmpty();
  }

  @Test
  void aDryRunOnlyNamesTheMoves() {
    fragment(UnaryOperator.identity());
    world.configure(moving(Mode.DRY_RUN, 4, 20));
    assertThatLateWaits();
    assertThat(orders())
        .singleElement()
        .matches(order -> order.dryRun() && order.victims().size() == 2);
  }

  @Test
  void theSwitchForAllEvictionBindsIt() {
    fragment(UnaryOperator.identity());
    world.configure(moving(Mode.ON, 4, 20).evictionMode(Mode.OFF));
    assertThatLateWaits();
  }

  @Test
  void noMoveIsMadeIfMoreWouldBeNeededThanAreAllowed() {
    fragment(UnaryOperator.identity());
    world.configure(moving(Mode.ON, 1, 20));
    assertThatLateWaits();
  }

  static Stream<Named<UnaryOperator<GangDraft>>> protections() {
    return Stream.of(
        Named.of("not preemptable", GangDraft::notPreemptable),
        Named.of("a higher priority", draft -> draft.priority(1)),
        Named.of("a queue that is not reclaimable", draft -> draft.queue("closed")),
        Named.of("its own budget", draft -> draft.maxUnavailable(new GroupTerms.Count(0, false))));
  }

  @ParameterizedTest
  @MethodSource("protections")
  void whatProtectsAGangKeepsItInPlace(UnaryOperator<GangDraft> protection) {
    world.put(queue("closed").notReclaimable());
    fragment(protection);
    world.configure(moving(Mode.ON, 4, 20));
    assertThatLateWaits();
  }

  @Test
  void aBudgetCountsAllTheMovesTogether() {
    fragment(UnaryOperator.identity());
    world.configure(moving(Mode.ON, 4, 20));
    world.budget("all", "app=job", 1);
    assertThatLateWaits();

    world.budget("all", "app=job", 2);
    world.settle();

    assertThat(world.nodesOf("late")).hasSize(1);
  }

  @Test
  void aPodThatNobodyWouldMakeAgainStays() {
    world.nodes("node", 2, "gpu=2");
    world.start(gang("one").pods(1, pod("gpu=1").runningOn("node-0")));
    world.start(gang("two").pods(1, pod("gpu=1").runningOn("node-1")));
    world.configure(moving(Mode.ON, 4, 20));
    world.start(gang("late").pods(1, "gpu=2"));
    world.settle();

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aPodIsNotMovedWhereItsOwnRulesForbid() {
    world.node("a", "gpu=2", "pool=a");
    world.node("b", "gpu=2", "pool=b");
    world.start(gang("one").pods(1, pod("gpu=1").selecting("pool=a").controlled()));
    world.start(gang("two").pods(1, pod("gpu=1").selecting("pool=b").controlled()));
    world.configure(moving(Mode.ON, 4, 20));
    world.start(gang("late").pods(1, "gpu=2"));
    world.settle();

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void thePatienceTheCooldownAndTheHourlyLimitEachDelayIt() {
    world.configure(
        policy(new Defragmentation(Mode.ON, 4, 1, 5 * MINUTE, 20 * MINUTE, false, false)));
    scatter(4);
    world.start(gang("first").pods(1, "gpu=2"));
    world.runFor(19 * MINUTE);
    assertThat(world.evictor().evicted()).as("within the cool-down").isEmpty();
    world.runFor(2 * MINUTE);
    assertThat(world.nodesOf("first")).hasSize(1);

    world.start(gang("second").pods(1, "gpu=2"));
    world.runFor(58 * MINUTE);
    assertThat(world.nodesOf("second")).as("within the hour").isEmpty();
    world.runFor(2 * MINUTE);
    assertThat(world.nodesOf("second")).hasSize(1);
    assertThat(world.evictor().evicted()).hasSize(2);
  }

  @Test
  void aGangThatHasOnlyJustComeWaitsAWhile() {
    world.configure(policy(new Defragmentation(Mode.ON, 4, 20, 5 * MINUTE, 0, false, false)));
    scatter(2);
    world.start(gang("late").pods(1, "gpu=2"));
    world.runFor(4 * MINUTE);
    assertThat(world.evictor().evicted()).isEmpty();
    world.runFor(2 * MINUTE);
    assertThat(world.nodesOf("late")).hasSize(1);
  }

  @Test
  void aMovedGangGoesWholeAndStaysWithinItsTier() {
    world.rack("a", 2, "gpu=4");
    world.rack("b", 2, "gpu=4");
    world.start(gang("pair").pods(1, movable(2, "a-0")).pods(1, movable(2, "a-1")).withinTier(1));
    world.start(
        gang("fixed")
            .pods(1, pod("gpu=2").runningOn("b-0"))
            .pods(1, pod("gpu=2").runningOn("b-1")));
    world.configure(moving(Mode.ON, 4, 20));
    world.start(gang("late").pods(2, "gpu=4").withinTier(1));
    world.settle();

    assertThat(world.nodesOf("late")).containsExactlyInAnyOrder("a-0", "a-1");
    assertThat(world.nodesOf("pair")).containsExactlyInAnyOrder("b-0", "b-1");
  }

  @Test
  void aRefusedEvictionGivesTheKeptRoomUp() {
    fragment(UnaryOperator.identity());
    world.evictor().refuse(_ -> true);
    world.configure(moving(Mode.ON, 4, 20));
    world.start(gang("late").pods(1, "gpu=4"));
    world.runFor(MINUTE);
    world.deletePodsOf("late");
    world.start(gang("small").pods(4, "gpu=1"));
    world.runFor(MINUTE);

    assertThat(world.nodesOf("small")).hasSize(4);
  }

  @Test
  void theRoomOfAGangThatDoesNotComeBackIsKeptOnlyForAWhile() {
    scatter(2);
    world.evictor().leaveStuck(_ -> true);
    world.configure(moving(Mode.ON, 4, 20));
    world.start(gang("late").pods(1, "gpu=2"));
    world.delete(world.evictor().evicted().getFirst());
    world.start(gang("rival").pods(1, "gpu=1"));
    world.runFor(MINUTE);
    assertThat(world.nodesOf("late")).hasSize(1);
    assertThat(world.nodesOf("rival")).isEmpty();

    world.runFor(2 * MINUTE);

    assertThat(world.nodesOf("rival")).hasSize(1);
  }

  @Test
  void nodesAreFreedUntilNoMoreCanBe() {
    scatter(5);
    world.configure(policy(new Defragmentation(Mode.ON, 4, 20, 0, 0, true, false)));
    world.settle();

    assertThat(nodesInUse()).hasSize(3);
    assertThat(world.evictor().evicted()).hasSize(2);
  }

  /** Its new pods exist while the old ones end, and would fit the node that is being freed. */
  @Test
  void aMovedServiceWaitsForItsNewPlace() {
    world.nodes("node", 3, "gpu=2");
    GangDraft service = gang("service").pods(1, movable(1, "node-0")).pods(1, movable(1, "node-1"));
    world.start(service);
    world.evictor().leaveStuck(_ -> true);
    world.configure(policy(new Defragmentation(Mode.ON, 4, 20, 0, 0, true, false)));
    world.runFor(1_000);
    service.members().forEach(old -> world.put(Store.again(old, old.ref().uid() + "-new")));
    world.runFor(10_000);
    service.members().forEach(old -> world.delete(old.ref().uid()));
    world.settle();

    assertThat(nodesInUse()).hasSize(1);
    assertThat(world.evictor().evicted()).hasSize(2);
  }

  @Test
  void aRackIsFreedThoughThatOpensANodeInAnother() {
    world.rack("a", 2, "gpu=2");
    world.rack("b", 3, "gpu=2");
    world.start(gang("service").pods(2, movable(1, "a-0")).minMember(1));
    world.start(gang("fixed").pods(1, pod("gpu=2").runningOn("b-0")));
    world.configure(policy(new Defragmentation(Mode.ON, 4, 20, 0, 0, true, true)));
    world.settle();

    assertThat(world.nodesOf("service")).hasSize(2).allMatch(node -> node.startsWith("b-"));
  }

  /** Against brute force, on clusters of jobs of one pod. */
  @ParameterizedTest
  @MethodSource("seeds")
  void theFewestPodsAreMovedAndAllRunAgain(int seed) {
    Random random = new Random(seed);
    int[] free = {8, 8, 8};
    List<int[]> jobs = new ArrayList<>();
    world.nodes("node", free.length, "gpu=8");
    for (int tries = 0; tries < 12; tries++) {
      int node = random.nextInt(free.length);
      int size = 1 + random.nextInt(4);
      if (size < free[node]) {
        free[node] -= size;
        world.start(gang("job" + jobs.size()).pods(1, movable(size, "node-" + node)));
        jobs.add(new int[] {node, size});
      }
    }
    int wanted = Arrays.stream(free).max().orElseThrow() + 1 + random.nextInt(2);
    int fewest =
        IntStream.rangeClosed(1, 3)
            .filter(moves -> canHouse(jobs, 0, free, moves, wanted))
            .findFirst()
            .orElse(0);
    world.configure(moving(Mode.ON, 3, 20));
    world.start(gang("late").pods(1, "gpu=" + wanted));
    world.settle();

    assertThat(world.evictor().evicted()).hasSize(fewest);
    assertThat(world.nodesOf("late")).hasSize(Math.min(1, fewest));
    assertThat(IntStream.range(0, jobs.size()))
        .allMatch(job -> world.nodesOf("job" + job).size() == 1);
  }

  static IntStream seeds() {
    return IntStream.rangeClosed(1, 150);
  }

  private static boolean canHouse(List<int[]> jobs, int index, int[] free, int moves, int wanted) {
    if (index == jobs.size()) {
      return Arrays.stream(free).allMatch(room -> room >= 0)
          && Arrays.stream(free).anyMatch(room -> room >= wanted);
    }
    int[] job = jobs.get(index);
    for (int node = 0; node < free.length; node++) {
      int[] after = free.clone();
      after[job[0]] += job[1];
      after[node] -= job[1];
      int left = node == job[0] ? moves : moves - 1;
      if (left >= 0 && canHouse(jobs, index + 1, after, left, wanted)) {
        return true;
      }
    }
    return false;
  }

  private void fragment(UnaryOperator<GangDraft> change) {
    for (String job : List.of("a4", "a2", "a1", "b4", "b2", "c4", "c2", "c1")) {
      String node = job.substring(0, 1);
      world.node(node, "gpu=8");
      world.start(
          change.apply(gang(job).pods(1, movable(Integer.parseInt(job.substring(1)), node))));
    }
  }

  /** So many nodes of two GPUs, each with a job of one. */
  private void scatter(int nodes) {
    for (int index = 0; index < nodes; index++) {
      world.node("node-" + index, "gpu=1");
      world.start(gang("job" + index).pods(1, pod("gpu=1").controlled()));
    }
    world.nodes("node", nodes, "gpu=2");
  }

  private void assertThatLateWaits() {
    world.start(gang("late").pods(1, "gpu=4"));
    world.settle();
    assertThat(world.nodesOf("late")).isEmpty();
    assertThat(world.evictor().evicted()).isEmpty();
  }

  private List<Decision.Evict> orders() {
    return world.history().stream()
        .filter(Decision.Evict.class::isInstance)
        .map(Decision.Evict.class::cast)
        .toList();
  }

  private Set<String> nodesInUse() {
    return world.store().pods.values().stream().map(PodSpec::node).collect(Collectors.toSet());
  }

  private static PodDraft movable(int gpus, String node) {
    return pod("gpu=" + gpus).labelled("app=job").controlled().runningOn(node);
  }

  private static PolicyDraft moving(Mode mode, int podsAtOnce, int podsPerHour) {
    return policy(new Defragmentation(mode, podsAtOnce, podsPerHour, 0, 0, false, false));
  }

  private static PolicyDraft policy(Defragmentation defragmentation) {
    return PolicyDraft.withoutEviction().defragmentation(defragmentation);
  }
}
