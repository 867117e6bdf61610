package io.merapi.engine;

import static io.merapi.engine.world.CardDraft.node;
import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.CardLayout;
import io.merapi.engine.spec.CardRule;
import io.merapi.engine.spec.CardWish.Ask;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.world.CardBruteForce;
import io.merapi.engine.world.CardDraft;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.Layouts;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.Store;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random cards and gangs. The world checks each bind, and brute force looks for what was missed.
 */
class CardSimulationTest {
  private static final int STEPS = 25;
  private static final List<String> QUEUES = List.of("default", "limited");
  private static final long LIMIT = 24;
  private static final CardLayout FREELY_CUT = Layouts.sevenths(2, List.of());
  private static final List<CardLayout> LAYOUTS =
      List.of(
          FREELY_CUT,
          FREELY_CUT,
          Layouts.quarters(3),
          Layouts.sevenths(
              2,
              List.of(
                  Map.of("1g.2gb", 7),
                  Map.of("2g.4gb", 3, "1g.2gb", 1),
                  Map.of("3g.8gb", 1, "2g.4gb", 1, "1g.2gb", 2),
                  Map.of("4g.8gb", 1, "3g.8gb", 1))));

  private final Map<String, List<Long>> sizes = new TreeMap<>();
  private final Map<String, List<CardLayout>> layouts = new TreeMap<>();
  private Random random;
  private World world;

  static Stream<Arguments> seeds() {
    return Stream.concat(
        seeds(Integer.getInteger("cardSeeds", 70), false),
        seeds(Integer.getInteger("migSeeds", 50), true));
  }

  private static Stream<Arguments> seeds(int count, boolean withMig) {
    return IntStream.rangeClosed(1, count).mapToObj(seed -> Arguments.of(seed, withMig));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noGangThatCouldStartWaits(int seed, boolean withMig) {
    begin(seed, withMig, PolicyDraft.withoutEviction().reservations(0));
    for (int step = 0; step < STEPS; step++) {
      disturb(step);
      world.settle();
      for (GroupSpec group : world.store().groups.values()) {
        List<PodSpec> waiting =
            world.store().membersOf(group.ref().name()).stream()
                .filter(PodSpec::needsNode)
                .toList();
        long headroom =
            group.queue().equals("limited") ? LIMIT - heldBy("limited") : Long.MAX_VALUE;
        assertThat(!waiting.isEmpty() && CardBruteForce.fit(world.store(), waiting, headroom))
            .as("%s could start, but: %s", group.ref(), world.reason(group.ref().name()))
            .isFalse();
      }
      assertThat(heldBy("limited")).isLessThanOrEqualTo(LIMIT);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyEvictionHasAWinner(int seed, boolean withMig) {
    begin(seed, withMig, PolicyDraft.shipped());
    for (int step = 0; step < STEPS; step++) {
      List<String> holders =
          world.store().groupReports.values().stream()
              .filter(report -> report.booking() != null)
              .map(report -> report.group().name())
              .toList();
      disturb(step);
      world.settle();
      List<Decision> decisions = world.takeDecisions();
      for (Decision decision : decisions) {
        if (decision instanceof Decision.Evict order
            && !mayBeTakenOver(order, decisions, holders)) {
          assertThat(world.store().membersOf(order.gang().name()))
              .as("the winner of %s", order)
              .noneMatch(PodSpec::needsNode);
        }
      }
      assertThat(heldBy("limited")).isLessThanOrEqualTo(LIMIT);
    }
  }

  /**
   * A gang of higher priority may take over a winner's room. So may another queue's, if preempting
   * has put the winner beyond its share. A reservation's holder that starts without a loan may have
   * recalled it instead, which is no excuse.
   */
  private boolean mayBeTakenOver(
      Decision.Evict order, List<Decision> decisions, List<String> holders) {
    GroupSpec winner = world.store().groups.get(order.gang().name());
    return decisions.stream()
        .flatMap(decision ->
            decision instanceof Decision.Bind bind ? bind.placements().stream() : Stream.empty())
        .filter(placement -> world.store().pods.containsKey(placement.pod().uid()))
        .filter(placement -> !placement.loans().isEmpty() || !holders.contains(groupOf(placement)))
        .map(placement -> world.store().groups.get(groupOf(placement)))
        .anyMatch(started ->
            started.queue().equals(winner.queue())
                ? started.priority() > winner.priority()
                : order.victims().stream()
                    .anyMatch(victim -> victim.ground() == Decision.Ground.PREEMPT));
  }

  private String groupOf(Decision.Placement placement) {
    return Store.groupOf(world.store().pods.get(placement.pod().uid()));
  }

  private void begin(int seed, boolean withMig, PolicyDraft policy) {
    random = new Random(new SplittableRandom(seed).nextLong());
    world = new World(random);
    world.configure(random.nextBoolean() ? policy : policy.with(Policy.Feature.SPREAD_CARDS));
    world.put(queue("limited").capability(CardDraft.MEMORY + "=" + LIMIT));
    for (int node = random.nextInt(1, 3); node > 0; node--) {
      sizes.put(
          "node" + node,
          random.longs(random.nextInt(1, 5), 2, 5).map(quads -> 4 * quads).boxed().toList());
      if (withMig && (layouts.isEmpty() || random.nextBoolean())) {
        layouts.put(
            "node" + node,
            Stream.generate(() -> pick(LAYOUTS)).limit(random.nextInt(1, 4)).toList());
      }
      describe("node" + node);
    }
  }

  private void disturb(int step) {
    switch (random.nextInt(10)) {
      case 0 -> world.restart();
      case 1 -> describe(pick(List.copyOf(sizes.keySet())));
      case 2, 3, 4 -> {
        if (!world.store().groups.isEmpty()) {
          world.deletePodsOf(pick(List.copyOf(world.store().groups.keySet())));
        }
      }
      default -> {
        GangDraft gang = gang("gang" + step).queue(pick(QUEUES)).priority(random.nextInt(3));
        for (int kinds = random.nextInt(1, 3); kinds > 0; kinds--) {
          gang.pods(random.nextInt(1, 3), inventPod());
        }
        world.submit(gang);
      }
    }
  }

  private void describe(String name) {
    CardDraft node = node(name);
    if (layouts.containsKey(name)) {
      layouts.get(name).forEach(node::mig);
      // Whatever runs there, as a daemon's view and the engine's can differ.
      node.blocked(0, pick(List.of(0, 0, 0b1, 0b1100, 0b10)));
    } else {
      sizes.get(name).forEach(size -> node.card("model", size, 4));
      node.islands(random.ints(sizes.get(name).size(), 0, 2).toArray());
    }
    world.put(random.nextInt(4) == 0 ? node.withdrawn(0, "Xid 79") : node);
  }

  private PodDraft inventPod() {
    PodDraft pod = pod("");
    for (int containers = pick(List.of(1, 1, 1, 2)); containers > 0; containers--) {
      int percentage = pick(List.of(0, 0, 0, 0, 25, 50, 100));
      pod.sharing(
          new Ask(
              pick(List.of(1, 1, 1, 2)),
              percentage > 0 ? 0 : random.nextInt(1, 8),
              percentage,
              pick(List.of(0, 0, 0, 20, 50, 100))));
    }
    Set<String> none = Set.of();
    return layouts.isEmpty() || random.nextInt(4) > 0
        ? pod
        : pod.onCards(new CardRule(none, none, none, none, pick(List.of(CardRule.Mode.values()))));
  }

  private long heldBy(String queue) {
    return world.store().pods.values().stream()
        .filter(pod ->
            pod.holdsRoom() && world.store().groups.get(Store.groupOf(pod)).queue().equals(queue))
        .mapToLong(pod -> pod.grant().memory())
        .sum();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
