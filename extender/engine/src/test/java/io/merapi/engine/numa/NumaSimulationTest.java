package io.merapi.engine.numa;

import static io.merapi.engine.numa.NumaPods.pod;
import static io.merapi.engine.world.GangDraft.gang;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NumaLayout.Alignment;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.Observer;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.Store;
import io.merapi.engine.world.Watches;
import io.merapi.engine.world.World;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random machines and gangs. Kubelets admit in their own order and time, reports come late, and a
 * refusal fails the test.
 */
class NumaSimulationTest {
  private static final int STEPS = 30;
  private static final int MOST_WAITING = 3;
  private static final int LONGEST_DELAY = 3_000;

  private final List<Machine> machines = new ArrayList<>();
  private Random random;
  private World world;
  private long lastReportAt;

  /** Whether CPUs come in whole cores of one NUMA node, where the engine has nothing to guess. */
  private boolean isTidy;

  static IntStream seeds() {
    return IntStream.rangeClosed(1, Integer.getInteger("numaSeeds", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noPodIsRefused(int seed) {
    begin(seed, PolicyDraft.shipped(), false);
    for (int step = 0; step < 2 * STEPS; step++) {
      disturb(step);
      switch (random.nextInt(6)) {
        case 0 -> world.watches().stall(Watches.Kind.PODS);
        case 1 -> world.watches().catchUp();
        case 2 -> {
          world.decide();
          IntStream.range(0, random.nextInt(8)).forEach(_ -> world.scheduler().step(random));
        }
        default -> world.runFor(random.nextInt(LONGEST_DELAY));
      }
    }
    world.watches().catchUp();
    world.settle();

    assertThat(machines).allMatch(machine -> machine.arrived().isEmpty());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noGangThatCouldSafelyStartWaits(int seed) {
    begin(seed, PolicyDraft.withoutEviction().reservations(0), true);
    for (int step = 0; step < STEPS; step++) {
      disturb(step);
      world.settle();
      for (String group : world.store().groups.keySet()) {
        List<PodSpec> members = world.store().membersOf(group);
        if (!members.isEmpty() && members.stream().allMatch(PodSpec::needsNode)) {
          assertThat(fit(members, machines))
              .as("%s could start, but: %s", group, world.reason(group))
              .isFalse();
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyEvictionHasAWinner(int seed) {
    begin(seed, PolicyDraft.shipped(), seed % 2 == 0);
    for (int step = 0; step < STEPS; step++) {
      disturb(step);
      world.settle();
      List<Decision> decisions = world.takeDecisions();
      for (Decision decision : decisions) {
        if (decision instanceof Decision.Evict order) {
          int priority = priorityOf(order.gang().name());
          // A gang of higher priority may take the room over.
          assertThat(started(decisions))
              .as("the gangs that started after %s", order)
              .anyMatch(group -> group.equals(order.gang().name()) || priorityOf(group) > priority);
        }
      }
    }
  }

  private List<String> started(List<Decision> decisions) {
    return decisions.stream()
        .flatMap(
            it -> it instanceof Decision.Bind bind ? bind.placements().stream() : Stream.empty())
        .map(placement -> placement.pod().name().split("-", 2)[0])
        .toList();
  }

  private int priorityOf(String group) {
    return world.store().groups.get(group).priority();
  }

  private void begin(int seed, PolicyDraft policy, boolean tidy) {
    random = new Random(new SplittableRandom(seed).nextLong());
    isTidy = tidy;
    world = new World(random);
    world.configure(policy);
    for (int node = random.nextInt(1, 3); node > 0; node--) {
      List<String> sizes =
          Stream.generate(() -> "cpu=8,gpu=%d,hca=%d".formatted(pick(0, 1, 2, 2, 2), pick(0, 1, 1)))
              .limit(pick(1, 1, 2))
              .collect(Collectors.toCollection(ArrayList::new));
      sizes.add(random.nextInt(sizes.size() + 1), "cpu=8,gpu=2,hca=1");
      machines.add(
          new Machine(
              world,
              "node" + node,
              pick(Alignment.RESTRICTED, Alignment.SINGLE_NUMA_NODE),
              random.nextBoolean(),
              random.nextInt(3),
              sizes));
    }
    world.observe(
        new Observer() {
          @Override
          public void happened(Event event) {
            if (event instanceof Event.PutPod || event instanceof Event.RemovePod) {
              machines.forEach(machine -> later(() -> work(machine)));
            }
          }
        });
  }

  private void work(Machine machine) {
    List<String> arrived = machine.arrived();
    if (!arrived.isEmpty()) {
      machine.admit(arrived.get(random.nextInt(arrived.size())), random);
    }
    later(() -> {
      Event report = machine.snapshot();
      lastReportAt = Math.max(lastReportAt, world.now() + random.nextInt(LONGEST_DELAY));
      world.at(lastReportAt, () -> world.apply(report));
    });
  }

  private void later(Runnable action) {
    world.at(world.now() + random.nextInt(LONGEST_DELAY), action);
  }

  private void disturb(int step) {
    List<PodSpec> bound = world.store().pods.values().stream().filter(PodSpec::holdsRoom).toList();
    int choice = random.nextInt(12);
    if (choice == 0) {
      world.restart();
    } else if (choice == 1) {
      intrude("stranger" + step);
    } else if (choice < 6 && !bound.isEmpty()) {
      end(bound.get(random.nextInt(bound.size())));
    } else {
      GangDraft gang = gang("gang" + step).priority(random.nextInt(3));
      for (int kinds = pick(1, 1, 2); kinds > 0; kinds--) {
        gang.pods(pick(1, 1, 2), pod(inventPod()));
      }
      world.submit(gang);
      withdrawTheOldest();
    }
  }

  /** Gangs that never fit would otherwise take most of the time. */
  private void withdrawTheOldest() {
    List<GroupSpec> waiting =
        world.store().groups.values().stream()
            .filter(group ->
                world.store().membersOf(group.ref().name()).stream().anyMatch(PodSpec::needsNode))
            .sorted(Comparator.comparingLong(GroupSpec::createdAt))
            .toList();
    if (waiting.size() > MOST_WAITING) {
      world.deletePodsOf(waiting.getFirst().ref().name());
    }
  }

  private void end(PodSpec pod) {
    String group = Store.groupOf(pod);
    if (group == null || random.nextBoolean()) {
      world.end(pod.ref().uid(), PodSpec.Phase.SUCCEEDED);
    } else {
      world.deletePodsOf(group);
    }
  }

  /** No scheduler can allow for a pod that another binds unseen, or once its own are bound. */
  private void intrude(String name) {
    world.watches().catchUp();
    Machine machine = machines.get(random.nextInt(machines.size()));
    PodSpec pod = pod(inventPod()).runningOn(machine.name()).build(name, null);
    if (machine.arrived().isEmpty()
        && world.scheduler().binding().isEmpty()
        && machine.wouldAdmit(pod.shape().numa())) {
      world.put(pod);
      machine.admit(name, random);
    }
  }

  private String inventPod() {
    boolean ownsCpus = random.nextInt(4) > 0;
    List<String> containers = new ArrayList<>();
    for (int left = pick(1, 1, 1, 2, 2, 3); left > 0; left--) {
      Map<String, Integer> amounts = new TreeMap<>();
      amounts.put("cpu", !ownsCpus ? 0 : isTidy ? pick(2, 2, 2, 4, 6) : pick(1, 1, 2, 3, 4, 5, 10));
      amounts.put("gpu", ownsCpus ? pick(0, 0, 1, 1, 2) : pick(1, 1, 2, 3));
      amounts.put("hca", pick(0, 0, 0, 0, 1));
      amounts.values().removeIf(amount -> amount == 0);
      containers.add((left > 1 && random.nextBoolean() ? "init " : "") + NumaPods.words(amounts));
    }
    return String.join("; ", containers);
  }

  /** Tries each part of the pods on the first machine, and the rest on the others. */
  private boolean fit(List<PodSpec> pods, List<Machine> open) {
    if (pods.isEmpty() || open.isEmpty()) {
      return pods.isEmpty();
    }
    for (int bits = 0; bits < 1 << pods.size(); bits++) {
      List<PodSpec> here = BitSet.valueOf(new long[] {bits}).stream().mapToObj(pods::get).toList();
      List<PodSpec> rest = pods.stream().filter(pod -> !here.contains(pod)).toList();
      if (fit(rest, open.subList(1, open.size()))
          && open.getFirst().isSafeFor(here.stream().map(pod -> pod.shape().numa()).toList())) {
        return true;
      }
    }
    return false;
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
