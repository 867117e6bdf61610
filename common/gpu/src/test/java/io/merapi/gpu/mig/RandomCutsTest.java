package io.merapi.gpu.mig;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.nvml.MigProfile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random orders, at any start, amid departures, foreign instances and reboots. */
class RandomCutsTest {
  private static final int STEPS = 80;

  @TempDir Path folder;
  private MigNode node;
  private Layout layout;
  private final List<Order> ours = new ArrayList<>();
  private final List<Order> foreign = new ArrayList<>();
  private int cuts;

  @AfterEach
  void stop() {
    node.close();
  }

  @ParameterizedTest
  @CsvSource({"A30, 1", "A100-40GB, 2", "H100, 3", "X900, 4"})
  void instancesNeverOverlapAndWhatFitsIsCut(String model, long seed) throws Exception {
    node = new MigNode(folder, model);
    layout = node.reconcile().layout().orElseThrow();
    var random = new Random(seed);
    for (int step = 0; step < STEPS; step++) {
      act(random, draw(random, "pod/" + step));

      List<String> found = node.instances();
      assertThat(found.stream().flatMap(place -> slices(node.order("", place)).stream()))
          .as("step " + step)
          .doesNotHaveDuplicates();
      assertThat(found)
          .as("step " + step)
          .containsExactlyInAnyOrderElementsOf(
              all().map(order -> order.profile() + "@" + order.start()).toList());
    }
    assertThat(cuts).isGreaterThan(10);
  }

  private Order draw(Random random, String owner) {
    MigProfile profile = layout.profiles().get(random.nextInt(layout.profiles().size()));
    int start =
        random.nextInt(8) == 0
            ? random.nextInt(layout.memorySlices())
            : profile.starts().get(random.nextInt(profile.starts().size()));
    return new Order(owner, node.card, profile.name(), start);
  }

  private void act(Random random, Order order) throws Exception {
    int dice = random.nextInt(20);
    if (dice < 11) {
      assertThat(tryToCut(order)).as("%s beside %s", order, all().toList()).isEqualTo(fits(order));
      if (fits(order)) {
        ours.add(order);
        cuts++;
      }
    } else if (dice < 14 && !ours.isEmpty()) {
      ours.remove(random.nextInt(ours.size()));
      reconcile();
    } else if (dice < 17) {
      ours.removeIf(_ -> random.nextBoolean());
      reconcile();
    } else if (dice == 17 && fits(order)) {
      node.machine.run("cut 0 " + order.profile() + " " + order.start());
      foreign.add(order);
    } else {
      node.withoutDriver("reboot");
      foreign.clear();
      reconcile();
    }
  }

  private void reconcile() throws MigException {
    CardState state = node.cutter.reconcile(node.card, ours, _ -> false);
    assertThat(state.instances().keySet()).containsExactlyInAnyOrderElementsOf(ours);
    assertThat(state.instances().values()).map(Instance::uuid).doesNotHaveDuplicates();
    assertThat(state.blockedSlices())
        .containsExactlyInAnyOrderElementsOf(
            foreign.stream().flatMap(order -> slices(order).stream()).toList());
  }

  private boolean tryToCut(Order order) {
    try {
      return node.cutter.cut(order).order().equals(order);
    } catch (MigException _) {
      return false;
    }
  }

  private boolean fits(Order order) {
    MigProfile profile = layout.profile(order.profile()).orElseThrow();
    return profile.starts().contains(order.start())
        && all().allMatch(other -> Collections.disjoint(slices(order), slices(other)))
        && all().filter(other -> other.profile().equals(order.profile())).count()
            < profile.mostInstances();
  }

  private Stream<Order> all() {
    return Stream.concat(ours.stream(), foreign.stream());
  }

  private List<Integer> slices(Order order) {
    int size = layout.profile(order.profile()).orElseThrow().memorySlices();
    return IntStream.range(order.start(), order.start() + size).boxed().toList();
  }
}
