package io.merapi.engine.world;

import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The queues' guarantees of one resource, as the manual gives them. */
public final class Guarantees {
  private final Scene scene;
  private final String resource;
  private final Map<String, Long> granted = new HashMap<>();

  public Guarantees(Scene scene, String resource) {
    this.scene = scene;
    this.resource = resource;
    scene.store().queues.values().stream()
        .filter(queue -> asked(queue.name()) > 0)
        .sorted(Comparator.comparingLong(QueueSpec::createdAt).thenComparing(QueueSpec::name))
        .forEach(queue -> grant(queue.name()));
  }

  /** Whose idle guarantee these pods of one queue would take, or null. */
  public static @Nullable String breach(Scene scene, String queue, List<PodSpec> added) {
    for (String resource : Rules.requested(added)) {
      String place = new Guarantees(scene, resource).breach(queue, Rules.total(added, resource));
      if (place != null) {
        return "the %s that is guaranteed to others under %s".formatted(resource, place);
      }
    }
    return null;
  }

  /** The queue's guarantee, capped where it cannot all hold. */
  public long of(String queue) {
    return granted.getOrDefault(queue, 0L);
  }

  public boolean isCapped(String queue) {
    return of(queue) < asked(queue);
  }

  private @Nullable String breach(String queue, long wanted) {
    if (granted.isEmpty()) {
      return null;
    }
    long beyondOwn = wanted;
    for (String above : scene.lineage(queue)) {
      long idleBelow = idleBelow(above);
      long left = Limits.limit(capabilityOf(above), resource) - scene.held(above, resource);
      if (above.equals(QueueSpec.ROOT)) {
        left = Math.min(left, scene.free(resource));
      }
      if (idleBelow > 0 && beyondOwn > 0 && beyondOwn > left - idleBelow) {
        return above;
      }
      beyondOwn -= idle(above) - idleBelow;
    }
    return null;
  }

  /** What stays free for the queue and those below it. */
  private long idle(String queue) {
    long own = isCapped(queue) ? 0 : of(queue) - scene.held(queue, resource);
    return Math.max(own, idleBelow(queue));
  }

  private long idleBelow(String queue) {
    return scene.childrenOf(queue).stream().mapToLong(this::idle).sum();
  }

  /** Gives the queue as much of what it asks as the older guarantees leave, found by halving. */
  private void grant(String queue) {
    long possible = 0;
    long tooMuch = asked(queue) + 1;
    for (long amount = asked(queue); amount > possible; amount = (possible + tooMuch) / 2) {
      granted.put(queue, amount);
      if (scene.lineage(queue).stream().allMatch(this::canCover)) {
        possible = amount;
      } else {
        tooMuch = amount;
      }
    }
    granted.put(queue, possible);
  }

  private boolean canCover(String queue) {
    long most = Math.min(scene.size(resource), Limits.limit(capabilityOf(queue), resource));
    return promised(queue) <= (asked(queue) > 0 ? Math.min(most, asked(queue)) : most);
  }

  private long promised(String queue) {
    return Math.max(of(queue), scene.childrenOf(queue).stream().mapToLong(this::promised).sum());
  }

  private long asked(String queue) {
    QueueSpec spec = scene.store().queues.get(queue);
    return spec == null || queue.equals(QueueSpec.ROOT)
        ? 0
        : Rules.amount(spec.guarantee(), resource);
  }

  private Resources capabilityOf(String queue) {
    QueueSpec spec = scene.store().queues.get(queue);
    return spec == null ? Resources.NONE : spec.capability();
  }
}
