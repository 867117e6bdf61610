package io.merapi.engine.world;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.PodSpec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the Eviction API, for the kubelets that stop the pods, and for their controllers.
 */
public final class Evictor {
  public static final long GRACE_PERIOD = 30_000;

  private final World world;
  private final Deque<Decision.Evict> orders = new ArrayDeque<>();
  private final Deque<String> underWay = new ArrayDeque<>();
  private final Deque<String> stopping = new ArrayDeque<>();
  private final List<String> evicted = new ArrayList<>();
  private Predicate<String> refuses = _ -> false;
  private Predicate<String> lingers = _ -> false;
  private @Nullable LongSupplier stoppingTime;

  Evictor(World world) {
    this.world = world;
  }

  /** Refuses these pods, for reasons that the engine knows nothing of. */
  public void refuse(Predicate<String> pods) {
    refuses = pods;
  }

  /** Leaves these pods terminating for ever, once they are evicted. */
  public void leaveStuck(Predicate<String> pods) {
    lingers = pods;
  }

  /** Lets each evicted pod take so long to stop. Otherwise it stops at the next step. */
  public void stopAfter(LongSupplier milliseconds) {
    stoppingTime = milliseconds;
  }

  /** Every pod that has been evicted, in order. */
  public List<String> evicted() {
    return evicted;
  }

  /** Carries out one order, or stops one pod. Returns whether there was any. */
  public boolean step() {
    if (evictOnePod()) {
      while (!underWay.isEmpty()) {
        evictOnePod();
      }
    } else if (!stopping.isEmpty()) {
      stop(stopping.remove());
    } else {
      return false;
    }
    return true;
  }

  /** Goes one pod further with an order, which starts with a dry run of all of it. */
  public boolean evictOnePod() {
    if (underWay.isEmpty()) {
      if (orders.isEmpty()) {
        return false;
      }
      orders.remove().victims().forEach(victim -> underWay.add(victim.pod().uid()));
      underWay.stream().filter(this::isRefused).findFirst().ifPresent(this::abandonOrder);
    } else if (isRefused(underWay.getFirst())) {
      abandonOrder(underWay.getFirst());
    }
    Optional.ofNullable(underWay.poll()).ifPresent(this::evict);
    return true;
  }

  void noteOrder(Decision.Evict order) {
    if (!order.dryRun()) {
      orders.add(order);
    }
  }

  void noteExtenderDied() {
    orders.clear();
    underWay.clear();
  }

  private boolean isRefused(String uid) {
    PodSpec pod = world.store().pods.get(uid);
    return pod != null && (refuses.test(uid) || !world.budgets().allow(pod));
  }

  private void abandonOrder(String culprit) {
    List<String> spared = List.copyOf(underWay);
    underWay.clear();
    world.apply(new Event.EvictionRefused(culprit, spared, "denied"));
  }

  private void evict(String uid) {
    PodSpec pod = world.store().pods.get(uid);
    if (pod == null || pod.terminating()) {
      return;
    }
    evicted.add(uid);
    world.terminate(uid);
    if (stoppingTime == null) {
      stopping.add(uid);
    } else {
      world.at(world.now() + stoppingTime.getAsLong(), () -> stop(uid));
    }
  }

  private void stop(String uid) {
    if (!lingers.test(uid)) {
      world.lose(uid);
    }
  }
}
