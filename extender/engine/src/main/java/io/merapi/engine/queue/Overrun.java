package io.merapi.engine.queue;

import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.resource.Tally;
import org.jspecify.annotations.Nullable;

/**
 * A queue's limit that a demand would pass.
 *
 * @param promised what other gangs' minResources keep back, where that was counted
 */
public record Overrun(Queue queue, int resource, long needed, long promised) {
  /** The first limit, of this queue or an ancestor, that the demand would pass, or null. */
  public static @Nullable Overrun find(Queue queue, Amounts demand, ResourceIndex resources) {
    return find(queue, demand, resources, false);
  }

  /** The same, counting what is promised as taken. */
  public static @Nullable Overrun findBesidePromises(
      Queue queue, Amounts demand, ResourceIndex resources) {
    return find(queue, demand, resources, true);
  }

  private static @Nullable Overrun find(
      Queue leaf, Amounts demand, ResourceIndex resources, boolean keepPromises) {
    for (Queue queue : leaf.lineage()) {
      Tally promised = keepPromises ? queue.promised().total() : new Tally();
      int resource =
          resources.shortOf(demand, position -> queue.headroom(position) - promised.get(position));
      if (resource >= 0) {
        return new Overrun(queue, resource, demand.get(resource), promised.get(resource));
      }
    }
    return null;
  }

  /** A sentence about whoever has the demand, such as "the gang". */
  public String describe(String subject, ResourceIndex resources) {
    return "%s needs %s %s, but queue %s has a capability of %s with %s in use%s"
        .formatted(
            subject,
            resources.format(resource, needed),
            resources.nameOf(resource),
            queue.name(),
            resources.format(resource, queue.limit(resource)),
            resources.format(resource, queue.allocated().total().get(resource)),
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
