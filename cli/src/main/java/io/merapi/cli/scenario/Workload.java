package io.merapi.cli.scenario;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.PodSpec;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A PodGroup and its pods.
 *
 * @param name as reports give it
 * @param replicas made on demand, as a long trace has millions
 * @param runTime from when its minimum is bound, or null if it never ends. The engine is not told
 */
public record Workload(
    String name,
    Event.PutGroup group,
    Supplier<List<Replica>> replicas,
    long submittedAt,
    @Nullable Long runTime) {
  /** A pod as it is at first, and as it would be made again after an eviction. */
  public record Replica(PodSpec present, PodSpec remade) {}
}
