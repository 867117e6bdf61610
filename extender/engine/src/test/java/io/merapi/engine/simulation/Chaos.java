package io.merapi.engine.simulation;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.HostPort;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.TopologyWish;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.QueueDraft;
import io.merapi.engine.world.Shorthand;
import io.merapi.engine.world.Store;
import io.merapi.engine.world.World;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Does random things to a small cluster. */
final class Chaos {
  private static final int NODES = 6;
  private static final int MOST_GANGS = 6;
  private static final List<String> QUEUES = List.of("default", "blue", "green", "root");

  private final World world;
  private final Store store;
  private final Random random;
  private final Set<Flavour> flavours;
  private final List<Runnable> actions = new ArrayList<>();
  private final Map<String, GangDraft> drafts = new HashMap<>();
  private int names;

  Chaos(World world, Random random, Set<Flavour> flavours) {
    this.world = world;
    this.store = world.store();
    this.random = random;
    this.flavours = flavours;
    IntStream.range(0, NODES).forEach(this::describeNode);
    QUEUES.forEach(this::describeQueue);
    allow(6, this::submitGang);
    allow(3, () -> withAny(store.groups.keySet(), this::deleteGang));
    allow(1, () -> withAny(store.groups.keySet(), this::changeGroup));
    allow(6, () -> withAny(store.pods.values(), this::disturbPod));
    allow(1, this::addStranger);
    allow(2, () -> describeNode(random.nextInt(NODES)));
    allow(1, () -> withAny(store.nodes.keySet(), name -> world.apply(new Event.RemoveNode(name))));
    allow(1, () -> withAny(QUEUES, this::describeQueue));
    allow(30, () -> world.scheduler().step(random));
    allow(10, world::decide);
    if (flavours.contains(Flavour.TOPOLOGY)) {
      cable();
      allow(1, this::cable);
    }
    if (flavours.contains(Flavour.HIDDEN_RULES)) {
      allow(1, this::changeHiddenRule);
    }
    if (flavours.contains(Flavour.FAULTS)) {
      allow(1, world::restart);
      allow(2, () -> world.pass(random.nextInt(40_000)));
      allow(2, () -> withAny(world.scheduler().held(), world.scheduler()::hangUp));
      allow(
          2,
          () ->
              withAny(
                  world.scheduler().binding(),
                  uid -> world.scheduler().failBinding(uid, "denied")));
      allow(2, () -> withAny(store.pods.keySet(), world.scheduler()::ungate));
    }
  }

  void act() {
    withAny(actions, Runnable::run);
  }

  private void allow(int weight, Runnable action) {
    actions.addAll(Collections.nCopies(weight, action));
  }

  private void describeNode(int index) {
    NodeSpec node =
        Shorthand.node(
            "node-" + index,
            "cpu=%d,gpu=%d".formatted(4 + 4 * random.nextInt(3), 4 * random.nextInt(3)),
            oneIn(8) ? "" : "zone=" + random.nextInt(3));
    List<NodeSpec.Taint> taints =
        oneIn(8) ? List.of(new NodeSpec.Taint("sick", "", "NoSchedule")) : List.of();
    world.apply(
        new Event.PutNode(new NodeSpec(node.name(), node.labels(), taints, node.allocatable())));
  }

  private void describeQueue(String name) {
    String capability = oneIn(2) ? "" : (oneIn(2) ? "cpu=" : "gpu=") + (4 + random.nextInt(20));
    if (name.equals("green") && oneIn(2)) {
      if (oneIn(2)) {
        world.apply(new Event.RemoveQueue(name));
      } else {
        world.put(QueueDraft.queue(name).closed());
      }
    } else {
      world.queue(name, 1 + random.nextInt(3), capability);
    }
  }

  private void cable() {
    Map<Integer, Set<String>> racks =
        IntStream.range(0, NODES)
            .mapToObj(index -> "node-" + index)
            .collect(Collectors.groupingBy(_ -> random.nextInt(4), Collectors.toSet()));
    for (int rack = 0; rack < 3; rack++) {
      world.domain("rack-" + rack, 1, racks.getOrDefault(rack, Set.of()), Set.of());
    }
    world.domain("spine", 2, Set.of(), Set.of("rack-0", "rack-1"));
  }

  private void changeHiddenRule() {
    int salt = random.nextInt();
    int odds = 1 + random.nextInt(8);
    world.history().add("a new hidden rule");
    world
        .scheduler()
        .acceptOnly(
            (pod, node) -> new Random(Objects.hash(pod, node) * (long) salt).nextInt(odds) != 0);
  }

  private void submitGang() {
    if (store.groups.size() >= MOST_GANGS) {
      withAny(store.groups.keySet(), this::deleteGang);
    }
    GangDraft gang = gang("gang" + names++);
    for (int role = random.nextInt(3); role >= 0; role--) {
      int count = 1 + random.nextInt(role == 0 ? 3 : 2);
      gang.pods(count, randomPod().role("role" + role).priority(random.nextInt(2)));
      if (oneIn(4)) {
        gang.minTaskMember("role" + role, 1 + random.nextInt(count));
      }
    }
    vary(gang);
    drafts.put(gang.name(), gang);
    List<Runnable> arrivals = new ArrayList<>(List.of(() -> world.putGroup(gang)));
    gang.members().forEach(pod -> arrivals.add(() -> world.put(pod)));
    Collections.shuffle(arrivals, random);
    for (Runnable arrival : arrivals) {
      arrival.run();
      if (oneIn(3)) {
        world.decide();
      }
    }
  }

  private void vary(GangDraft gang) {
    int size = gang.members().size();
    gang.minMember(oneIn(2) ? size : random.nextInt(size + 1))
        .queue(QUEUES.get(random.nextInt(3)))
        .priority(random.nextInt(3));
    if (flavours.contains(Flavour.TOPOLOGY) && !oneIn(3)) {
      gang.topology(new TopologyWish(!oneIn(4), 1 + random.nextInt(3), null));
    }
    if (flavours.contains(Flavour.MIN_RESOURCES) && oneIn(2)) {
      gang.minResources("cpu=" + random.nextInt(16));
    }
  }

  private PodDraft randomPod() {
    PodDraft pod =
        pod("cpu=%d,gpu=%d".formatted(1 + random.nextInt(5), oneIn(2) ? 0 : random.nextInt(5)));
    if (oneIn(6)) {
      pod.selecting("zone=" + random.nextInt(3));
    }
    if (oneIn(8)) {
      pod.listening(oneIn(2) ? HostPort.EVERY_ADDRESS : "10.0.0." + random.nextInt(2), 80);
    }
    if (flavours.contains(Flavour.INTER_POD_RULES) && oneIn(2)) {
      pod.labelled("app=" + random.nextInt(2));
      String others = "app=" + random.nextInt(2);
      String key = oneIn(2) ? "zone" : Shorthand.HOST;
      List<Runnable> rules =
          List.of(
              () -> pod.near(others, key),
              () -> pod.avoiding(others, key),
              () -> pod.spreading(others, key, 1),
              () -> {});
      withAny(rules, Runnable::run);
    }
    return pod;
  }

  private void changeGroup(String name) {
    vary(drafts.get(name));
    world.putGroup(drafts.get(name));
  }

  private void deleteGang(String name) {
    world.apply(new Event.RemoveGroup(store.groups.get(name).ref()));
    if (oneIn(2)) {
      world.decide();
    }
    world.deletePodsOf(name);
  }

  private void addStranger() {
    world.stranger("stranger" + names++, randomPod().runningOn("node-" + random.nextInt(NODES)));
  }

  private void disturbPod(PodSpec pod) {
    String uid = pod.ref().uid();
    if (pod.holdsRoom() && !pod.terminating() && oneIn(2)) {
      withAny(
          List.<Runnable>of(
              () -> world.terminate(uid),
              () -> world.end(uid, PodSpec.Phase.SUCCEEDED),
              () -> world.end(uid, PodSpec.Phase.FAILED)),
          Runnable::run);
      return;
    }
    world.delete(uid);
    if (pod.membership() != null && !oneIn(4)) {
      world.put(Store.again(pod, "again" + names++));
    }
  }

  private boolean oneIn(int odds) {
    return random.nextInt(odds) == 0;
  }

  private <T> void withAny(Collection<T> choices, Consumer<T> action) {
    if (!choices.isEmpty()) {
      action.accept(List.copyOf(choices).get(random.nextInt(choices.size())));
    }
  }
}
