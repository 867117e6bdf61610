package io.merapi.sandbox.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueSpec;
import io.merapi.api.scheduling.QueueSpec.DequeueStrategy;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.topology.HyperNodeSpec;
import io.merapi.api.topology.HyperNodeSpec.ExactMatch;
import io.merapi.api.topology.HyperNodeSpec.Member;
import io.merapi.api.topology.HyperNodeSpec.MemberType;
import io.merapi.api.topology.HyperNodeSpec.Selector;
import io.merapi.sandbox.simulator.Simulator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Makes simulated nodes, HyperNodes and queues. Resources are written as for {@link Amounts}. */
public final class ClusterObjects {
  public static final String GPU_NODE = "cpu=96,memory=1Ti," + Amounts.GPU + "=8";

  /** The name of the node that {@code --real-node} or {@code --gpus} adds. */
  public static final String OWN_NODE = "worker";

  private ClusterObjects() {}

  public static Node node(String name, String capacity) {
    return new NodeBuilder()
        .withNewMetadata()
        .withName(name)
        .addToAnnotations(Simulator.NODE_ANNOTATION, Simulator.FAKE)
        .addToLabels("kubernetes.io/hostname", name)
        .endMetadata()
        .withNewStatus()
        .withCapacity(Amounts.quantities(capacity))
        .endStatus()
        .build();
  }

  /** The nodes NAME-0, NAME-1 and so on. */
  public static List<Node> nodes(String name, int count, String capacity) {
    return IntStream.range(0, count).mapToObj(i -> node(name + "-" + i, capacity)).toList();
  }

  /** Such {@link #nodes}, then the HyperNode NAME of tier 1 that holds them. */
  public static List<HasMetadata> rack(String name, int count, String capacity) {
    List<HasMetadata> objects = new ArrayList<>(nodes(name, count, capacity));
    List<String> names = objects.stream().map(node -> node.getMetadata().getName()).toList();
    objects.add(hyperNode(name, 1, "rack", MemberType.NODE, names));
    return objects;
  }

  /** A HyperNode of tier 2. */
  public static HyperNode spine(String name, String... racks) {
    return hyperNode(name, 2, "spine", MemberType.HYPER_NODE, List.of(racks));
  }

  public static HyperNode hyperNode(
      String name, int tier, String tierName, MemberType type, List<String> names) {
    List<Member> members =
        names.stream()
            .map(member -> new Member(type, new Selector(new ExactMatch(member), null, null)))
            .toList();
    HyperNode hyperNode = new HyperNode();
    hyperNode.getMetadata().setName(name);
    hyperNode.setSpec(new HyperNodeSpec(tier, tierName, members));
    return hyperNode;
  }

  /** An empty capability sets no limit. */
  public static Queue queue(String name, int weight, String capability) {
    Queue queue = new Queue();
    queue.getMetadata().setName(name);
    queue.setSpec(
        new QueueSpec(
            weight,
            Amounts.parse(capability),
            Map.of(),
            null,
            true,
            0,
            null,
            null,
            DequeueStrategy.TRAVERSE,
            List.of(),
            null));
    return queue;
  }
}
