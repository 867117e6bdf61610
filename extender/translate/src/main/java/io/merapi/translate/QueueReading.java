package io.merapi.translate;

import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.Quantities;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueSpec.DequeueStrategy;
import io.merapi.api.scheduling.QueueSpec.Guarantee;
import io.merapi.api.scheduling.QueueStatus;
import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.QueueSpec.Ordering;
import io.merapi.engine.spec.QueueSpec.Placement;
import io.merapi.engine.spec.Resources;
import io.merapi.translate.claim.Charges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a queue means. A limit that cannot be read stops the queue, and a share that cannot be read
 * keeps others from reclaiming.
 */
final class QueueReading {
  private final Queue queue;
  private final List<String> ignored;
  private final Marks marks;
  private @Nullable String obstacle;
  private boolean reclaimable;

  /** The queue as the engine sees it, and what it asks for in vain. */
  record Result(QueueSpec spec, List<String> ignored) {}

  private QueueReading(Queue queue) {
    this.queue = queue;
    ignored = new ArrayList<>(Unsupported.in(queue));
    marks = new Marks(queue, ignored::add);
    QueueStatus.State state = queue.getStatus().state();
    boolean closed = state == QueueStatus.State.CLOSING || state == QueueStatus.State.CLOSED;
    obstacle = closed ? "is closed" : null;
    reclaimable = Objects.requireNonNullElse(queue.getSpec().reclaimable(), true);
  }

  static Result of(Queue queue) {
    return new QueueReading(queue).read();
  }

  private Result read() {
    String parent = readParent();
    List<QueueSpec.Level> hierarchy = readHierarchy(parent);
    Resources capability = readCapability();
    Resources deserved = readShare("spec.deserved", queue.getSpec().deserved());
    Guarantee guaranteed = queue.getSpec().guarantee();
    Resources guarantee =
        readShare("spec.guarantee", guaranteed == null ? Map.of() : guaranteed.resource());
    NodeGroups nodeGroups = QueueNodeGroups.of(queue.getSpec().affinity(), readNodeGroupLimits());
    QueueSpec spec =
        new QueueSpec(
            queue.getMetadata().getName(),
            Timestamps.createdAt(queue),
            parent,
            hierarchy,
            queue.getSpec().weight(),
            queue.getSpec().priority(),
            capability,
            deserved,
            guarantee,
            nodeGroups,
            new QueueSpec.Conduct(
                readOrdering(),
                marks.choice(Names.PLACEMENT, Placement.class).orElse(null),
                reclaimable,
                marks.permitsEviction(Names.PREEMPT_WITHIN)),
            obstacle);
    return new Result(spec, List.copyOf(ignored));
  }

  private @Nullable String readParent() {
    String parent = queue.getSpec().parent();
    if (parent == null || parent.isEmpty() || parent.equals(Queue.ROOT)) {
      return null;
    }
    if (queue.getMetadata().getName().equals(Queue.ROOT)) {
      ignored.add("spec.parent is ignored, as the root has none");
      return null;
    }
    return parent;
  }

  private List<QueueSpec.Level> readHierarchy(@Nullable String parent) {
    List<QueueSpec.Level> levels = Hierarchies.of(queue, ignored::add);
    if (parent != null && !levels.isEmpty()) {
      ignored.add("%s is ignored, as spec.parent is given".formatted(Names.HIERARCHY));
      return List.of();
    }
    return levels;
  }

  private Resources readCapability() {
    try {
      Map<String, Long> limits = new HashMap<>(Quantities.amounts(queue.getSpec().capability()));
      // Volcano reads a zero for these two, and for no others, as no limit.
      limits.remove(Resources.CPU, 0L);
      limits.remove("memory", 0L);
      return Charges.withPlainNames(new Resources(limits));
    } catch (IllegalArgumentException unreadable) {
      stop("a capability", unreadable);
      return Resources.NONE;
    }
  }

  private Map<String, Resources> readNodeGroupLimits() {
    try {
      return Metadata.annotation(queue, Names.NODE_GROUP_LIMITS)
          .map(QueueNodeGroups::parseLimits)
          .orElse(Map.of());
    } catch (IllegalArgumentException unreadable) {
      stop("a " + Names.NODE_GROUP_LIMITS, unreadable);
      return Map.of();
    }
  }

  private void stop(String limit, IllegalArgumentException unreadable) {
    obstacle = "has %s that cannot be read: %s".formatted(limit, unreadable.getMessage());
    ignored.add("the queue starts nothing, as it " + obstacle);
  }

  private Resources readShare(String field, Map<String, String> quantities) {
    try {
      return Charges.withPlainNames(ResourceLists.parse(quantities));
    } catch (IllegalArgumentException unreadable) {
      reclaimable = false;
      ignored.add(
          "%s is ignored, and nothing is reclaimed from the queue: %s"
              .formatted(field, unreadable.getMessage()));
      return Resources.NONE;
    }
  }

  private @Nullable Ordering readOrdering() {
    Ordering chosen = marks.choice(Names.ORDERING, Ordering.class).orElse(null);
    if (queue.getSpec().dequeueStrategy() != DequeueStrategy.FIFO) {
      return chosen;
    }
    if (chosen != null && chosen != Ordering.FIFO) {
      ignored.add("%s is ignored, as spec.dequeueStrategy is fifo".formatted(Names.ORDERING));
    }
    return Ordering.FIFO;
  }
}
