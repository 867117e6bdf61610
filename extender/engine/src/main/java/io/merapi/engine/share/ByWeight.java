package io.merapi.engine.share;

import io.merapi.engine.queue.Queue;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** The proportion plugin: each resource is divided by weight among the queues that ask for it. */
final class ByWeight extends ByAmounts {
  private final Queue root;
  private final Map<Integer, WaterFilling> byResource = new HashMap<>();

  ByWeight(Pie pie, Queue root) {
    super(pie);
    this.root = root;
  }

  @Override
  public double[] rank(Queue queue) {
    return new double[] {fractionOfShare(queue, standingOf(queue))};
  }

  /** Its share now follows what it asks for now, and says nothing about the past. */
  @Override
  public double[] rankOverTime(Queue queue, Function<Queue, Holding> average) {
    return new double[] {pie.dominantShare(average.apply(queue)) / queue.weight()};
  }

  @Override
  double deserved(Queue queue, int resource) {
    return byResource
        .computeIfAbsent(resource, _ -> new WaterFilling(root, resource, pie.size(resource)))
        .shareOf(queue);
  }

  @Override
  boolean names(Queue queue, int resource) {
    return true;
  }

  @Override
  Holding standingOf(Queue queue) {
    return Holding.in(queue.own().standing().total());
  }
}
