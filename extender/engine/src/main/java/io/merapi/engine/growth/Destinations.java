package io.merapi.engine.growth;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Nodes;
import io.merapi.engine.cluster.Shape;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which node groups a pod's new node could be in. Only the autoscaler knows, so this goes by the
 * nodes that there are, and for a group that has none by its label alone.
 */
final class Destinations {
  /** One of the node groups in which a queue is limited or, with null, anywhere else. */
  record Destination(@Nullable String limitedGroup) {}

  private record Question(Queue queue, Shape shape) {}

  private static final List<Destination> ELSEWHERE = List.of(new Destination(null));

  private final Nodes nodes;
  private final Map<Question, List<Destination>> answers = new HashMap<>();

  Destinations(Nodes nodes) {
    this.nodes = nodes;
  }

  /** Never empty. Where nothing is known, no group's limit applies. */
  List<Destination> of(Queue queue, Shape shape) {
    return queue.nodeGroups().hasLimits()
        ? answers.computeIfAbsent(new Question(queue, shape), _ -> find(queue, shape))
        : ELSEWHERE;
  }

  private List<Destination> find(Queue queue, Shape shape) {
    Set<String> limited = limitedGroupsOf(queue);
    Set<String> empty = new TreeSet<>(limited);
    Set<String> possible = new TreeSet<>();
    for (Node node : nodes.all()) {
      String group = node.group();
      if (group != null) {
        empty.remove(group);
      }
      if (shape.mayUse(node)
          && queue.nodeGroups().objection(node) == null
          && covers(node.allocatable(), shape.request())) {
        if (group == null || !limited.contains(group)) {
          return ELSEWHERE;
        }
        possible.add(group);
      }
    }
    empty.stream()
        .filter(group -> queue.nodeGroups().allows(group) && selects(shape, group))
        .forEach(possible::add);
    return possible.isEmpty() ? ELSEWHERE : possible.stream().map(Destination::new).toList();
  }

  private static Set<String> limitedGroupsOf(Queue leaf) {
    Set<String> groups = new TreeSet<>();
    leaf.lineage().stream()
        .map(Queue::spec)
        .filter(Objects::nonNull)
        .map(QueueSpec::nodeGroups)
        .forEach(each -> groups.addAll(each.limits().keySet()));
    return groups;
  }

  private static boolean covers(Amounts size, Amounts request) {
    return IntStream.range(0, request.size())
        .allMatch(resource -> request.get(resource) <= size.get(resource));
  }

  private static boolean selects(Shape shape, String group) {
    NodeSpec imagined =
        new NodeSpec("", Map.of(NodeGroups.LABEL, group), List.of(), Resources.NONE);
    return shape.spec().nodeRule().objection(imagined) == null;
  }
}
