package io.merapi.engine.queue;

import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.resource.Tally;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A limit that a demand would pass.
 *
 * @param queue whose capability it is, or null if it is what the cluster has free
 * @param headroom what is left below the limit
 * @param promised what of that other gangs' minResources keep back, where that was counted
 * @param guaranteed what of it other queues' guarantees keep back
 */
public record Overrun(
    @Nullable Queue queue,
    Amounts demand,
    int resource,
    long headroom,
    long promised,
    long guaranteed) {

  static @Nullable Overrun find(
      Queue leaf,
      Amounts demand,
      boolean keepPromises,
      ResourceIndex resources,
      Supplier<Tally> clusterFree) {
    long[] guaranteed = new long[demand.size()];
    // Whatever others have taken, a queue may use its own guarantee if that much is there.
    long[] assured = new long[demand.size()];
    Queue previous = null;
    for (Queue queue : leaf.lineage()) {
      for (int resource = 0; resource < demand.size(); resource++) {
        long onTheWay = previous == null ? 0 : previous.guarantee().idle(resource);
        assured[resource] = onTheWay - guaranteed[resource];
        guaranteed[resource] += queue.guarantee().idleBelow(resource) - onTheWay;
      }
      Tally promised = keepPromises ? queue.total().promised().total() : new Tally();
      int resource =
          resources.shortOf(
              demand,
              each ->
                  usable(queue.headroom(each), guaranteed[each], assured[each])
                      - promised.get(each));
      if (resource >= 0) {
        return new Overrun(
            queue,
            demand,
            resource,
            queue.headroom(resource),
            promised.get(resource),
            guaranteed[resource]);
      }
      previous = queue;
    }
    if (!leaf.lineage().getLast().guarantee().isAnyBelow()) {
      return null;
    }
    // A demand beyond all that is free lacks room, which is not for a queue to say.
    Tally free = clusterFree.get();
    int resource =
        resources.shortOf(
            demand,
            each ->
                demand.get(each) > free.get(each)
                    ? Long.MAX_VALUE
                    : usable(free.get(each), guaranteed[each], assured[each]));
    return resource < 0
        ? null
        : new Overrun(null, demand, resource, free.get(resource), 0, guaranteed[resource]);
  }

  private static long usable(long headroom, long guaranteed, long assured) {
    return Math.max(headroom - guaranteed, Math.min(headroom, assured));
  }

  /** A sentence about whoever has the demand, such as "the gang". */
  public String describe(String subject, ResourceIndex resources) {
    String limit =
        queue == null
            ? "the cluster has %s free".formatted(resources.format(resource, headroom))
            : "queue %s has a capability of %s with %s in use"
                .formatted(
                    queue.name(),
                    resources.format(resource, queue.limit(resource)),
                    resources.format(resource, queue.limit(resource) - headroom));
    return "%s needs %s %s, but %s%s%s"
        .formatted(
            subject,
            resources.format(resource, demand.get(resource)),
            resources.nameOf(resource),
            limit,
            guaranteed == 0
                ? ""
                : ", and %s guaranteed to other queues"
                    .formatted(resources.format(resource, guaranteed)),
            describePromised(resource, promised, resources));
  }

  /** A closing clause about what is kept back, or nothing. */
  public static String describePromised(int resource, long promised, ResourceIndex resources) {
    return promised == 0
        ? ""
        : ", and %s kept for the minResources of running gangs"
            .formatted(resources.format(resource, promised));
  }
}
