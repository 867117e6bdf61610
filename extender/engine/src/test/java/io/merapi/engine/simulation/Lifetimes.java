package io.merapi.engine.simulation;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.world.Observer;
import io.merapi.engine.world.Store;
import io.merapi.engine.world.World;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ends each pod when its work is done or its deadline comes. One with no length runs for ever. */
final class Lifetimes implements Observer {
  private final World world;
  private final Function<PodSpec, @Nullable Long> length;
  private final Set<String> started = new HashSet<>();

  Lifetimes(World world, Function<PodSpec, @Nullable Long> length) {
    this.world = world;
    this.length = length;
  }

  /** How long the pod is expected to run, or null. */
  static @Nullable Long expected(Store store, PodSpec pod) {
    GroupSpec group = pod.membership() == null ? null : store.groups.get(Store.groupOf(pod));
    return Stream.of(
            pod.times().activeDeadline(), group == null ? null : group.terms().runningEstimate())
        .filter(Objects::nonNull)
        .min(Long::compare)
        .orElse(null);
  }

  @Override
  public void happened(Event event) {
    if (event instanceof Event.PutPod(PodSpec pod)
        && pod.holdsRoom()
        && started.add(pod.ref().uid())
        && length.apply(pod) instanceof Long wanted) {
      long allowed = Objects.requireNonNullElse(pod.times().activeDeadline(), wanted);
      PodSpec.Phase outcome = wanted <= allowed ? PodSpec.Phase.SUCCEEDED : PodSpec.Phase.FAILED;
      world.at(pod.times().startedAt() + Math.min(wanted, allowed), () -> end(pod, outcome));
    }
  }

  private void end(PodSpec pod, PodSpec.Phase outcome) {
    PodSpec present = world.store().pods.get(pod.ref().uid());
    if (present != null && present.holdsRoom() && !present.terminating()) {
      world.end(pod.ref().uid(), outcome);
    }
  }
}
