package io.merapi.bench.engine;

import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.DomainSpec;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.LoadPolicy;
import io.merapi.engine.spec.MeasuredLoad;
import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.ShapeSpec;
import io.merapi.engine.spec.TopologyWish;
import io.merapi.engine.time.Timing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An engine with nodes of eight GPUs and four queues, whose binds land at once. */
final class Rig {
  static final List<String> QUEUES = List.of("research", "vision", "speech", "serving");

  private static final int NODES_IN_A_RACK = 25;
  private static final int RACKS_IN_A_SPINE = 50;

  private final Engine engine = new Engine(Timing.DEFAULT);
  private final Map<String, PodSpec> unbound = new HashMap<>();
  private final int nodes;
  private long now = 1_800_000_000_000L;
  private long serial;
  private int victims;

  Rig(int nodes) {
    this.nodes = nodes;
    engine.setTime(now);
    Resources size = Gang.amounts(96, 1024, 8, 110);
    for (int index = 0; index < nodes; index++) {
      String name = nodeName(index);
      engine.apply(
          new Event.PutNode(
              new NodeSpec(name, Map.of("kubernetes.io/hostname", name), List.of(), size)));
    }
    QUEUES.forEach(name -> engine.apply(new Event.PutQueue(queue(name))));
  }

  /** Adds racks at tier 1, and spines of 1,250 nodes at tier 2. */
  Rig withHyperNodes() {
    int racks = nodes / NODES_IN_A_RACK;
    for (int rack = 0; rack < racks; rack++) {
      putDomain("rack-" + rack, 1, slice(rack, NODES_IN_A_RACK, Rig::nodeName), Set.of());
    }
    for (int spine = 0; spine < racks / RACKS_IN_A_SPINE; spine++) {
      putDomain("spine-" + spine, 2, Set.of(), slice(spine, RACKS_IN_A_SPINE, i -> "rack-" + i));
    }
    return this;
  }

  /** Packs by the nodes' fullness alone. */
  void disregardStranding() {
    Policy usual = Policy.DEFAULT;
    NodeChoice choice = usual.nodeChoice();
    engine.apply(
        new Event.SetPolicy(
            usual.choosing(
                new NodeChoice(
                    choice.weights(),
                    choice.packingWeights(),
                    false,
                    choice.strategy(),
                    choice.scarceResources(),
                    choice.proportions(),
                    choice.domains(),
                    choice.ordersTasks()),
                List.of())));
  }

  /**
   * Pays for scoring by load, but gives it no say, as spreading would leave whole-node pods no
   * room.
   */
  void measureLoads() {
    Policy usual = Policy.DEFAULT;
    LoadPolicy off = LoadPolicy.OFF;
    LoadPolicy scoring =
        new LoadPolicy(
            off.window(),
            new LoadPolicy.Weights(5, 0, 0),
            off.cpuLimit(),
            off.memoryLimit(),
            off.estimator(),
            null);
    engine.apply(
        new Event.SetPolicy(
            new Policy(
                usual.features(),
                usual.sharing(),
                usual.eviction(),
                usual.defragmentation(),
                usual.reservations(),
                usual.headStart(),
                null,
                null,
                null,
                usual.nodeChoice(),
                scoring,
                null,
                List.of())));
    Map<String, MeasuredLoad> loads = new HashMap<>();
    for (int index = 0; index < nodes; index++) {
      loads.put(nodeName(index), new MeasuredLoad(0.5 * index / nodes, 0.2, now));
    }
    engine.apply(new Event.SetLoads(loads));
  }

  Engine engine() {
    return engine;
  }

  Gang draft(String queue, int size, ShapeSpec shape, @Nullable TopologyWish wish) {
    return Gang.of(serial++, queue, size, shape, wish);
  }

  void submit(Gang gang) {
    engine.apply(new Event.PutGroup(gang.group(), GroupPhase.PENDING, false));
    for (PodSpec pod : gang.pods()) {
      unbound.put(pod.ref().uid(), pod);
      engine.apply(new Event.PutPod(pod));
    }
  }

  /** Adds a gang that runs already, with one pod on each node from that one on. */
  void settle(Gang gang, int firstNode) {
    engine.apply(new Event.PutGroup(gang.group(), GroupPhase.RUNNING, false));
    int node = firstNode;
    for (PodSpec pod : gang.pods()) {
      engine.apply(new Event.PutPod(Gang.running(pod, nodeName(node++ % nodes), now)));
    }
  }

  void delete(Gang gang) {
    gang.pods().forEach(pod -> engine.apply(new Event.RemovePod(pod.ref().uid())));
    engine.apply(new Event.RemoveGroup(gang.group().ref()));
  }

  /** Lets so many milliseconds pass, and decides until there is nothing more to do. */
  void decideAfter(long milliseconds) {
    now += milliseconds;
    engine.setTime(now);
    for (List<Decision> round = engine.decide(); !round.isEmpty(); round = engine.decide()) {
      round.forEach(this::carryOut);
    }
  }

  /** So that no benchmark is fast by leaving its work undone. */
  void requireUnbound(int count) {
    if (unbound.size() != count) {
      throw new IllegalStateException(unbound.size() + " pods are unbound, and not " + count);
    }
  }

  /** How many pods it has been told to evict. */
  int victims() {
    return victims;
  }

  private void carryOut(Decision decision) {
    if (decision instanceof Decision.Bind(List<Decision.Placement> placements, _)) {
      for (Decision.Placement placement : placements) {
        PodSpec pod = unbound.remove(placement.pod().uid());
        engine.apply(new Event.PutPod(Gang.running(pod, placement.node(), now)));
      }
    } else if (decision instanceof Decision.Evict order) {
      victims += order.victims().size();
    }
  }

  private void putDomain(String name, int tier, Set<String> members, Set<String> children) {
    engine.apply(
        new Event.PutDomain(
            new DomainSpec(name, 0, tier, "", members, children, Set.of(), List.of())));
  }

  private static Set<String> slice(int index, int size, IntFunction<String> nameOf) {
    return IntStream.range(index * size, (index + 1) * size)
        .mapToObj(nameOf)
        .collect(Collectors.toSet());
  }

  private static String nodeName(int index) {
    return "node-" + index;
  }

  private static QueueSpec queue(String name) {
    Resources none = Resources.NONE;
    return new QueueSpec(
        name,
        0,
        null,
        List.of(),
        1,
        0,
        none,
        none,
        none,
        NodeGroups.NONE,
        QueueSpec.Conduct.DEFAULT,
        null);
  }
}
