package io.merapi.cli.scenario;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.NodeSpec;
import java.util.List;
import java.util.stream.Stream;

/**
 * A cluster, and the work that comes to it.
 *
 * @param setting all but the jobs: nodes, queues, HyperNodes, and the pods of other schedulers
 * @param jobs in the order of their submission
 * @param start in milliseconds since 1970
 */
public record Scenario(List<Event> setting, List<Workload> jobs, long start) {
  public List<NodeSpec> nodes() {
    return setting.stream()
        .flatMap(event ->
            event instanceof Event.PutNode(NodeSpec node) ? Stream.of(node) : Stream.empty())
        .toList();
  }
}
