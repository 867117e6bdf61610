package io.merapi.engine.simulation;

import static io.merapi.engine.simulation.Dice.MINUTE;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.NamespaceSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.world.Evictor;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.KubeScheduler;
import io.merapi.engine.world.QueueDraft;
import io.merapi.engine.world.Store;
import io.merapi.engine.world.Watches;
import io.merapi.engine.world.World;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Does random things to a small cluster. */
final class Chaos {
  private final World world;
  private final Store store;
  private final Dice dice;
  private final Inventions inventions;
  private final List<String> nodes;
  private final int mostGangs;
  private final List<Runnable> actions = new ArrayList<>();
  private final Map<String, GangDraft> drafts = new HashMap<>();
  private int names;

  Chaos(World world, Dice dice) {
    this.world = world;
    this.store = world.store();
    this.dice = dice;
    this.inventions = new Inventions(dice);
    this.nodes = IntStream.range(0, dice.between(2, 6)).mapToObj(index -> "node-" + index).toList();
    this.mostGangs = dice.between(3, 8);
    world.configure(inventions.policy());
    nodes.forEach(this::describeNode);
    Inventions.QUEUES.forEach(this::describeQueue);
    world
        .evictor()
        .stopAfter(() -> dice.oneIn(2) ? 0 : dice.between(0, (int) Evictor.GRACE_PERIOD));
    allow(6, this::submitGang);
    allow(1, () -> dice.withAny(store.groups.keySet(), this::deleteGang));
    allow(1, () -> dice.withAny(store.groups.keySet(), this::changeGroup));
    allow(5, () -> dice.withAny(store.pods.values(), this::disturbPod));
    allow(1, this::addStranger);
    allow(2, () -> dice.withAny(nodes, this::describeNode));
    allow(1, () -> dice.withAny(store.nodes.keySet(), this::loseNode));
    allow(1, () -> dice.withAny(Inventions.QUEUES, this::describeQueue));
    allow(30, () -> world.scheduler().step(dice.random()));
    allow(4, world.evictor()::evictOnePod);
    allow(2, () -> world.runFor(dice.between(0, 20_000)));
    allow(10, world::decide);
    dice.flavours().forEach(this::addActionsOf);
  }

  void act() {
    dice.withAny(actions, Runnable::run);
  }

  /** Ends the troubles that would otherwise keep the engine trying for ever. */
  void relent() {
    world.watches().catchUp();
    world.evictor().refuse(_ -> false);
  }

  void submitGang() {
    if (store.groups.size() >= mostGangs) {
      dice.withAny(store.groups.keySet(), this::deleteGang);
    }
    GangDraft gang = inventions.gang("gang" + names++);
    drafts.put(gang.name(), gang);
    List<Runnable> arrivals = new ArrayList<>(List.of(() -> world.putGroup(gang)));
    gang.members().forEach(pod -> arrivals.add(() -> world.put(pod)));
    Collections.shuffle(arrivals, dice.random());
    for (Runnable arrival : arrivals) {
      arrival.run();
      dice.sometimes(3, world::decide);
    }
  }

  private void addActionsOf(Flavour flavour) {
    switch (flavour) {
      case TOPOLOGY -> {
        cable();
        allow(1, this::cable);
      }
      case POLICIES -> {
        allow(1, () -> world.configure(inventions.policy()));
        allow(1, this::weighNamespace);
      }
      case PROTECTIONS -> allow(2, this::changeBudget);
      case ESTIMATES -> {
        world.observe(new Lifetimes(world, this::drawLength));
        allow(1, () -> world.runFor(dice.between(1, 40) * MINUTE));
      }
      case HIDDEN_RULES -> allow(1, this::changeHiddenRule);
      case FAULTS -> addFaults(world.scheduler());
      case LATE_EVENTS -> {
        allow(3, () -> world.watches().stall(dice.oneOf(Watches.Kind.values())));
        allow(1, () -> world.watches().stall(Watches.Kind.PODS));
        allow(12, () -> world.watches().trickle(dice.oneOf(Watches.Kind.values())));
        allow(6, () -> world.watches().catchUp(dice.oneOf(Watches.Kind.values())));
        allow(3, () -> dice.withAny(store.listObjects(dice.random()), world::apply));
      }
      case INTER_POD_RULES, MIN_RESOURCES, QUEUE_TREE, NODE_GROUPS, NO_RESERVATIONS -> {}
    }
  }

  private void addFaults(KubeScheduler scheduler) {
    allow(1, world::restart);
    allow(1, this::restartAmidAnOrder);
    allow(2, () -> world.pass(dice.between(0, 40_000)));
    allow(2, () -> dice.withAny(scheduler.held(), scheduler::hangUp));
    allow(2, () -> dice.withAny(scheduler.binding(), uid -> scheduler.failBinding(uid, "denied")));
    allow(2, () -> dice.withAny(store.pods.keySet(), scheduler::ungate));
    allow(1, () -> world.evictor().refuse(dice.someNames(dice.between(1, 6))));
    allow(1, () -> world.evictor().leaveStuck(dice.someNames(dice.between(2, 12))));
  }

  private void allow(int weight, Runnable action) {
    actions.addAll(Collections.nCopies(weight, action));
  }

  /** On time, early or late. */
  private @Nullable Long drawLength(PodSpec pod) {
    Long expected = Lifetimes.expected(store, pod);
    return expected == null ? null : expected * dice.oneOf(2, 2, 1, 3) / 2;
  }

  private void restartAmidAnOrder() {
    if (world.evictor().evictOnePod()) {
      world.restart();
    }
  }

  private void describeNode(String name) {
    world.apply(new Event.PutNode(inventions.node(name)));
  }

  /** Its pods are collected at once, or else stay until something deletes them. */
  private void loseNode(String name) {
    world.apply(new Event.RemoveNode(name));
    if (!dice.oneIn(3)) {
      List.copyOf(store.pods.values()).stream()
          .filter(pod -> name.equals(pod.node()))
          .forEach(pod -> world.lose(pod.ref().uid()));
    }
  }

  private void describeQueue(String name) {
    if (!Set.of("green", "west").contains(name) || !dice.oneIn(4)) {
      world.put(inventions.queue(name));
    } else if (dice.oneIn(2)) {
      world.apply(new Event.RemoveQueue(name));
    } else {
      world.put(QueueDraft.queue(name).closed());
    }
  }

  private void weighNamespace() {
    world.apply(new Event.PutNamespace(new NamespaceSpec("other", dice.between(1, 3), List.of())));
  }

  private void changeBudget() {
    int number = dice.between(0, 1);
    if (dice.oneIn(5)) {
      world.budgets().remove("budget" + number);
    } else {
      world.budgets().keepAvailable("budget" + number, "budget=" + number, dice.between(0, 3));
    }
  }

  private void cable() {
    Map<Integer, Set<String>> racks =
        nodes.stream().collect(Collectors.groupingBy(_ -> dice.between(0, 3), Collectors.toSet()));
    for (int rack = 0; rack < 3; rack++) {
      Set<String> members = racks.getOrDefault(rack, Set.of());
      world.domain(
          "rack-" + rack,
          1,
          members,
          Set.of(),
          members.stream().filter(dice.someNames(4)).collect(Collectors.toSet()));
    }
    world.domain("spine", 2, Set.of(), Set.of("rack-0", "rack-1"));
  }

  private void changeHiddenRule() {
    Predicate<String> refused = dice.someNames(dice.between(1, 8));
    world.history().add("a new hidden rule");
    world.scheduler().acceptOnly((pod, node) -> !refused.test(pod + node));
  }

  private void changeGroup(String name) {
    world.putGroup(inventions.vary(drafts.get(name)));
  }

  private void deleteGang(String name) {
    world.apply(new Event.RemoveGroup(store.groups.get(name).ref()));
    dice.sometimes(2, world::decide);
    world.deletePodsOf(name);
  }

  private void addStranger() {
    List<PodSpec> strangers =
        store.pods.values().stream().filter(pod -> pod.membership() == null).toList();
    if (strangers.size() >= nodes.size() / 2) {
      dice.withAny(strangers, pod -> world.delete(pod.ref().uid()));
    }
    dice.withAny(
        nodes, node -> world.stranger("stranger" + names++, inventions.pod().runningOn(node)));
  }

  private void disturbPod(PodSpec pod) {
    String uid = pod.ref().uid();
    if (pod.holdsRoom() && !pod.terminating() && dice.oneIn(2)) {
      dice.<Runnable>oneOf(
              () -> world.terminate(uid),
              () -> world.end(uid, PodSpec.Phase.SUCCEEDED),
              () -> world.end(uid, PodSpec.Phase.FAILED))
          .run();
      return;
    }
    world.delete(uid);
    if (pod.membership() != null && !dice.oneIn(4)) {
      world.put(Store.again(pod, "again" + names++));
    }
  }
}
