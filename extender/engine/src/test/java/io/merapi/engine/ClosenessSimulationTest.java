package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.TopologyWish;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random trees and loads. Brute force says how close each soft gang could have been. */
class ClosenessSimulationTest {
  private static final int GANGS = 12;

  private final World world = new World();

  /** Each node's rack and spine. */
  private final Map<String, List<String>> paths = new TreeMap<>();

  private final Set<String> deadRails = new HashSet<>();

  static IntStream seeds() {
    return IntStream.rangeClosed(1, Integer.getInteger("closenessSeeds", 60));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aGangIsAsCloseAsItCouldBeWithItsRanksInOrder(int seed) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    world.configure(PolicyDraft.withoutEviction().reservations(0));
    cable(random);
    for (int turn = 0; turn < GANGS; turn++) {
      List<String> free =
          paths.keySet().stream()
              .filter(node ->
                  world.store().pods.values().stream().noneMatch(pod -> node.equals(pod.node())))
              .toList();
      if (free.size() < 2 || random.nextInt(3) == 0) {
        world.deletePodsOf("gang" + random.nextInt(turn + 1));
        continue;
      }
      int size = random.nextInt(2, Math.min(8, free.size()) + 1);
      world.submit(
          gang("gang" + turn).pods(size, "gpu=8").topology(new TopologyWish(false, null, null)));
      world.settle();
      check(world.nodesOf("gang" + turn), free, size);
    }
  }

  private void check(List<String> placed, List<String> free, int size) {
    List<String> sound = free.stream().filter(node -> !deadRails.contains(node)).toList();
    assertThat(placed).hasSize(size);
    for (int level = 0; level < 2; level++) {
      List<String> domains = at(level, placed);
      long runs =
          IntStream.range(0, size)
              .filter(rank -> rank == 0 || !domains.get(rank).equals(domains.get(rank - 1)))
              .count();
      assertThat(runs).as("the runs of ranks in %s", placed).isEqualTo(Set.copyOf(domains).size());
    }
    if (sound.size() < size) {
      return;
    }
    assertThat(placed).isSubsetOf(sound);
    List<Integer> best =
        choices(sound, size)
            .map(this::spread)
            .min(Comparator.comparing(List<Integer>::getFirst).thenComparing(List::getLast))
            .orElseThrow();
    // Across spines, only their number is promised to be the least.
    int promised = best.getFirst() == 1 ? 2 : 1;
    assertThat(spread(placed).subList(0, promised))
        .as("the spines and racks of %s among %s", placed, sound)
        .isEqualTo(best.subList(0, promised));
  }

  private List<Integer> spread(List<String> nodes) {
    return List.of(Set.copyOf(at(1, nodes)).size(), Set.copyOf(at(0, nodes)).size());
  }

  private List<String> at(int level, List<String> nodes) {
    return nodes.stream().map(node -> paths.get(node).get(level)).toList();
  }

  /** The first so many nodes of each set of racks that has enough. */
  private Stream<List<String>> choices(List<String> nodes, int size) {
    List<String> racks = at(0, nodes).stream().distinct().toList();
    return IntStream.range(1, 1 << racks.size())
        .mapToObj(mask ->
            nodes.stream()
                .filter(node -> (mask >> racks.indexOf(paths.get(node).getFirst()) & 1) == 1)
                .limit(size)
                .toList())
        .filter(choice -> choice.size() == size);
  }

  private void cable(Random random) {
    Map<String, Set<String>> spines = new TreeMap<>();
    for (int index = random.nextInt(3, 9); index > 0; index--) {
      String rack = "rack" + index;
      String spine = "spine" + random.nextInt(3);
      Set<String> nodes = world.nodes(rack, random.nextInt(1, 5), "gpu=8");
      Set<String> dead =
          nodes.stream().filter(_ -> random.nextInt(8) == 0).collect(Collectors.toSet());
      nodes.forEach(node -> paths.put(node, List.of(rack, spine)));
      deadRails.addAll(dead);
      world.domain(rack, 1, nodes, Set.of(), dead);
      spines.computeIfAbsent(spine, _ -> new HashSet<>()).add(rack);
    }
    spines.forEach((spine, racks) -> world.domain(spine, 2, Set.of(), racks));
  }
}
