package io.merapi.engine.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A queue.
 *
 * @param createdAt in milliseconds; of guarantees that cannot all hold, the older stands
 * @param parent null for a child of the root
 * @param hierarchy the levels below the root by Volcano's annotations, ending with the queue's own.
 *     Hierarchical DRF reads them, for a queue that has no parent.
 * @param capability the most that its pods may hold; a resource that is not listed has no limit
 * @param obstacle why it starts nothing, as words that follow its name, or null
 */
public record QueueSpec(
    String name,
    long createdAt,
    @Nullable String parent,
    List<Level> hierarchy,
    int weight,
    int priority,
    Resources capability,
    Resources deserved,
    Resources guarantee,
    NodeGroups nodeGroups,
    Conduct conduct,
    @Nullable String obstacle) {
  public static final String ROOT = "root";

  /** One step of a path such as {@code root/research/vision}. */
  public record Level(String name, int weight) {}

  /**
   * How a queue treats its jobs.
   *
   * @param ordering null to follow the scheduler configuration
   * @param placement null to follow the scheduler configuration
   * @param reclaimable whether other queues may evict its pods
   * @param preemptsWithin whether its jobs may evict each other
   */
  public record Conduct(
      @Nullable Ordering ordering,
      @Nullable Placement placement,
      boolean reclaimable,
      boolean preemptsWithin) {
    public static final Conduct DEFAULT = new Conduct(null, null, true, true);
  }

  /** Which of a queue's jobs goes next. */
  public enum Ordering {
    /** By priority and age, and none passes one that waits. */
    FIFO,
    PRIORITY,
    FAIR_SHARE
  }

  /** Which nodes a queue's pods prefer. */
  public enum Placement {
    PACK,
    SPREAD
  }
}
