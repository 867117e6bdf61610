package io.merapi.server.policy;

import io.merapi.engine.spec.Extension;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.policy.GangView;
import io.merapi.policy.NodeView;
import io.merapi.policy.TaskView;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;

/** The engine's records as a policy sees them. Nothing is copied, and nothing can be changed. */
final class Views {
  private record Gang(
      String namespace,
      String name,
      Map<String, String> labels,
      Instant createdAt,
      String queue,
      int priority,
      int minMember,
      Map<String, Long> minResources)
      implements GangView {}

  private record Task(GangView gang, String name, Map<String, Long> request) implements TaskView {}

  private record Node(String name, Map<String, String> labels, Map<String, Long> allocatable)
      implements NodeView {}

  private Views() {}

  static GangView of(GroupSpec group) {
    return new Gang(
        group.ref().namespace(),
        group.ref().name(),
        Collections.unmodifiableMap(group.labels()),
        Instant.ofEpochMilli(group.createdAt()),
        group.queue(),
        group.priority(),
        group.minMember(),
        group.minResources().amounts());
  }

  static TaskView of(Extension.Task task) {
    return new Task(of(task.group()), task.role(), task.request().amounts());
  }

  static NodeView of(NodeSpec node) {
    return new Node(
        node.name(), Collections.unmodifiableMap(node.labels()), node.allocatable().amounts());
  }
}
