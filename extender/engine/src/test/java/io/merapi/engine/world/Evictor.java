package io.merapi.engine.world;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.PodSpec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Stands in for the Eviction API, for the kubelets that stop the pods, and for their controllers.
 */
public final class Evictor {
  public static final long GRACE_PERIOD = 30_000;

  private final World world;
  private final Deque<Decision.Evict> orders = new ArrayDeque<>();
  private final Deque<String> stopping = new ArrayDeque<>();
  private final List<String> evicted = new ArrayList<>();
  private Predicate<String> refuses = _ -> false;
  private Predicate<String> lingers = _ -> false;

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

  /** Every pod that has been evicted, in order. */
  public List<String> evicted() {
    return evicted;
  }

  /** Carries out one order, or stops one pod. Returns whether there was any. */
  public boolean step() {
    if (!orders.isEmpty()) {
      carryOut(orders.remove().victims().stream().map(victim -> victim.pod().uid()).toList());
    } else if (!stopping.isEmpty()) {
      stop(stopping.remove());
    } else {
      return false;
    }
    return true;
  }

  void noteOrder(Decision.Evict order) {
    if (!order.dryRun()) {
      orders.add(order);
    }
  }

  void noteExtenderDied() {
    orders.clear();
  }

  private void carryOut(List<String> uids) {
    Optional<String> refused = uids.stream().filter(refuses).findFirst();
    if (refused.isPresent()) {
      world.apply(new Event.EvictionRefused(refused.get(), uids, "denied"));
      return;
    }
    for (String uid : uids) {
      if (world.store().pods.containsKey(uid)) {
        evicted.add(uid);
        world.terminate(uid);
        stopping.add(uid);
      }
    }
  }

  private void stop(String uid) {
    PodSpec pod = world.store().pods.get(uid);
    if (pod != null && !lingers.test(uid)) {
      world.delete(uid);
      if (pod.membership().disruption().recreated()) {
        world.put(Store.again(pod, uid + "'"));
      }
    }
  }
}
