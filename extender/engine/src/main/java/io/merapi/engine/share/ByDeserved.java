package io.merapi.engine.share;

import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.QueueSpec;
import java.util.function.Function;

/** The capacity plugin: each queue says what it deserves. */
final class ByDeserved extends ByAmounts {
  private final ResourceIndex resources;

  ByDeserved(Pie pie, ResourceIndex resources) {
    super(pie);
    this.resources = resources;
  }

  @Override
  public double[] rank(Queue queue) {
    return rankOverTime(queue, this::standingOf);
  }

  @Override
  public double[] rankOverTime(Queue queue, Function<Queue, Holding> average) {
    return Division.downTheTree(queue, level -> fractionOfShare(level, average.apply(level)));
  }

  @Override
  double deserved(Queue queue, int resource) {
    QueueSpec spec = queue.spec();
    long deserved =
        spec == null ? 0 : spec.deserved().amounts().getOrDefault(resources.nameOf(resource), 0L);
    for (Queue level : queue.lineage()) {
      deserved = Math.min(deserved, level.limit(resource));
    }
    return (double)
        Math.max(Math.min(deserved, pie.size(resource)), queue.guarantee().granted(resource));
  }

  @Override
  boolean names(Queue queue, int resource) {
    QueueSpec spec = queue.spec();
    return queue.guarantee().granted(resource) > 0
        || (spec != null && spec.deserved().amounts().containsKey(resources.nameOf(resource)));
  }

  @Override
  Holding standingOf(Queue queue) {
    return Holding.in(queue.total().standing().total());
  }
}
