package io.merapi.engine.simulation;

import static io.merapi.engine.simulation.Dice.MINUTE;
import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;

import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.HostPort;
import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.TopologyWish;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.QueueDraft;
import io.merapi.engine.world.Shorthand;
import java.util.List;

/** Makes up nodes, queues, policies and gangs, in the flavours of one run. */
final class Inventions {
  static final List<String> QUEUES = List.of("default", "blue", "green", "east", "west", "root");

  private final Dice dice;
  private final Policy.Sharing sharing;

  Inventions(Dice dice) {
    this.dice = dice;
    this.sharing =
        dice.oneOf(
            Policy.Sharing.PROPORTION, Policy.Sharing.CAPACITY, Policy.Sharing.HIERARCHICAL_DRF);
  }

  NodeSpec node(String name) {
    String labels = dice.oneIn(8) ? "" : "zone=" + dice.between(0, 2);
    if (dice.has(Flavour.NODE_GROUPS) && !dice.oneIn(5)) {
      labels += "," + NodeGroups.LABEL + "=" + nodeGroup();
    }
    String size = "cpu=%d,gpu=%d".formatted(dice.oneOf(4, 8, 12), dice.oneOf(0, 4, 8));
    NodeSpec node = Shorthand.node(name, size, labels);
    List<NodeSpec.Taint> taints =
        dice.oneIn(10) ? List.of(new NodeSpec.Taint("sick", "", "NoSchedule")) : List.of();
    return new NodeSpec(name, node.labels(), taints, node.allocatable());
  }

  QueueDraft queue(String name) {
    QueueDraft queue = QueueDraft.queue(name).weight(dice.between(1, 3));
    dice.sometimes(3, () -> queue.capability(amounts(4, 24)));
    if (name.equals(QueueSpec.ROOT)) {
      return queue;
    }
    queue.deserved(dice.oneIn(5) ? "" : amounts(2, 16));
    if (dice.has(Flavour.QUEUE_TREE)) {
      if (!dice.oneIn(name.equals("east") || name.equals("west") ? 1 : 4)) {
        queue.under(dice.oneOf("east", "west"));
      }
      dice.sometimes(6, () -> queue.under(dice.oneOf("east", "west", "blue", "root", "missing")));
      dice.sometimes(3, () -> queue.guarantee(amounts(1, 10)));
      dice.sometimes(6, () -> queue.priority(1));
      dice.sometimes(3, () -> queue.ordering(dice.oneOf(QueueSpec.Ordering.values())));
      dice.sometimes(4, () -> queue.placement(dice.oneOf(QueueSpec.Placement.values())));
    }
    if (dice.has(Flavour.NODE_GROUPS)) {
      dice.sometimes(2, () -> queue.limitedIn(nodeGroup(), amounts(0, 10)));
      dice.sometimes(8, () -> queue.requiring(nodeGroup()));
      dice.sometimes(8, () -> queue.preferring(nodeGroup()));
      dice.sometimes(8, () -> queue.forbidding(nodeGroup()));
      dice.sometimes(8, () -> queue.avoiding(nodeGroup()));
    }
    if (dice.has(Flavour.PROTECTIONS)) {
      dice.sometimes(6, queue::notReclaimable);
      dice.sometimes(6, queue::withoutPreemption);
    }
    return queue;
  }

  PolicyDraft policy() {
    PolicyDraft policy = PolicyDraft.shipped().sharing(sharing);
    if (dice.has(Flavour.NO_RESERVATIONS)) {
      policy.reservations(0);
    } else if (dice.oneIn(4)) {
      policy.reservations(dice.between(2, 3));
    }
    if (!dice.has(Flavour.POLICIES)) {
      return policy;
    }
    for (Policy.Feature feature :
        List.of(
            Policy.Feature.ADMISSION,
            Policy.Feature.PRIORITY,
            Policy.Feature.QUEUE_ORDER,
            Policy.Feature.JOB_FAIRNESS,
            Policy.Feature.NAMESPACE_FAIRNESS,
            Policy.Feature.PREEMPT,
            Policy.Feature.PREEMPT_BY_PRIORITY,
            Policy.Feature.RECLAIM)) {
      dice.sometimes(6, () -> policy.without(feature));
    }
    dice.sometimes(2, () -> policy.sharing(dice.oneOf(Policy.Sharing.values())));
    dice.sometimes(2, () -> policy.evictionMode(dice.oneOf(EvictionPolicy.Mode.values())));
    dice.sometimes(3, () -> policy.evictingEachMinute(dice.between(1, 4)));

    policy.with(Policy.Feature.SLA);
    dice.sometimes(5, () -> policy.slaWaitingTime(dice.between(1, 30) * MINUTE));
    dice.sometimes(5, () -> policy.usageHalfLife(dice.between(10, 120) * MINUTE));
    dice.sometimes(8, () -> policy.overcommitFactor(1.2));
    if (dice.has(Flavour.NODE_GROUPS)) {
      dice.sometimes(6, () -> policy.with(Policy.Feature.NODE_GROUPS_EXCLUSIVE));
      dice.sometimes(6, () -> policy.with(Policy.Feature.NODE_GROUPS_STRICT));
    }
    return policy;
  }

  GangDraft gang(String name) {
    GangDraft gang = GangDraft.gang(name);
    dice.sometimes(4, () -> gang.in("other"));
    boolean isControlled = !dice.oneIn(4);
    int roles = dice.oneOf(0, 0, 1, 2);
    int width = dice.has(Flavour.TOPOLOGY) && dice.oneIn(2) ? partition(gang, roles == 0) : 0;
    int partitioned = 0;
    boolean isAllDirect = dice.takesTheDirectLane();
    for (int role = roles; role >= 0; role--) {
      int count = width > 0 && roles == 0 ? dice.between(2, 6) : dice.between(1, role == 0 ? 3 : 2);
      PodDraft pod = pod().role("role" + role).priority(dice.between(0, 1));
      // kube-scheduler cannot see the peers that wait in the other lane, so such gangs keep to one.
      if (dice.has(Flavour.INTER_POD_RULES) ? isAllDirect : dice.takesTheDirectLane()) {
        pod.direct();
      }
      boolean isPartitioned = width > 0 && !dice.oneIn(5);
      for (int index = 0; index < count; index++) {
        pod.labelled(isPartitioned ? "part=" + partitioned++ / width : "");
        gang.pods(1, isControlled ? pod.controlled() : pod);
      }
      if (dice.oneIn(4)) {
        gang.minTaskMember("role" + role, dice.between(1, count));
      }
    }
    if (dice.has(Flavour.PROTECTIONS)) {
      dice.sometimes(8, gang::notPreemptable);
      dice.sometimes(10, gang::neverPreempting);
      dice.sometimes(10, () -> gang.minAvailable(new GroupTerms.Count(dice.between(0, 2), false)));
      dice.sometimes(
          10, () -> gang.maxUnavailable(new GroupTerms.Count(dice.between(0, 2), false)));
    }
    if (dice.has(Flavour.ESTIMATES)) {
      dice.sometimes(6, () -> gang.slaWaitingTime(dice.between(1, 30) * MINUTE));
      if (!dice.oneIn(4)) {
        gang.estimate(duration());
      }
    }
    return vary(gang);
  }

  /**
   * Adds a rule for subgroups. Returns how many pods each has, which for like pods may be one
   * extra.
   */
  private int partition(GangDraft gang, boolean areAlike) {
    int size = dice.oneOf(1, 2, 2, 2, 3);
    gang.subGroups(
        "part",
        size,
        dice.oneOf(0, 0, 1, 2),
        dice.oneIn(5) ? null : new TopologyWish(!dice.oneIn(4), dice.oneOf(1, 1, 2), null));
    return areAlike && dice.oneIn(5) ? size + 1 : size;
  }

  /** Draws again what a user may change in a PodGroup. */
  GangDraft vary(GangDraft gang) {
    int size = gang.members().size();
    gang.minMember(dice.oneIn(2) ? size : dice.between(0, size))
        .queue(QUEUES.get(dice.between(0, dice.oneIn(8) ? 3 : 2)))
        .priority(dice.between(0, 2));
    if (dice.has(Flavour.TOPOLOGY) && !dice.oneIn(3)) {
      gang.topology(new TopologyWish(!dice.oneIn(4), dice.between(1, 3), null));
    }
    if (dice.has(Flavour.MIN_RESOURCES) && dice.oneIn(2)) {
      gang.minResources("cpu=" + dice.between(0, 15));
    }
    return gang;
  }

  PodDraft pod() {
    PodDraft pod =
        PodDraft.pod(
            "cpu=%d,gpu=%d".formatted(dice.between(1, 5), dice.oneIn(2) ? 0 : dice.between(0, 4)));
    dice.sometimes(8, () -> pod.selecting("zone=" + dice.between(0, 2)));
    dice.sometimes(
        10, () -> pod.listening(dice.oneOf(HostPort.EVERY_ADDRESS, "10.0.0.1", "10.0.0.2"), 80));
    if (dice.has(Flavour.INTER_POD_RULES) && dice.oneIn(2)) {
      pod.labelled("app=" + dice.between(0, 1));
      String others = "app=" + dice.between(0, 1);
      String key = dice.oneOf("zone", Shorthand.HOST);
      dice.<Runnable>oneOf(
              () -> pod.near(others, key),
              () -> pod.avoiding(others, key),
              () -> pod.spreading(others, key, 1),
              () -> {})
          .run();
    }
    if (dice.has(Flavour.PROTECTIONS)) {
      dice.sometimes(10, pod::notPreemptable);
      dice.sometimes(16, pod::neverPreempting);
      dice.sometimes(6, () -> pod.cooldown(dice.between(1, 20) * MINUTE));
      dice.sometimes(2, () -> pod.labelled("budget=" + dice.between(0, 1)));
    }
    if (dice.has(Flavour.ESTIMATES)) {
      dice.sometimes(6, () -> pod.activeDeadline(duration()));
      dice.sometimes(6, pod::endless);
    }
    return pod;
  }

  private long duration() {
    return dice.between(1, 12) * 10 * MINUTE;
  }

  private String amounts(int least, int most) {
    String cpu = "cpu=" + dice.between(Math.max(1, least), most);
    String gpu = "gpu=" + dice.between(least, most);
    return dice.oneOf(cpu, gpu, cpu + "," + gpu);
  }

  private String nodeGroup() {
    return dice.oneOf("fast", "slow");
  }
}
