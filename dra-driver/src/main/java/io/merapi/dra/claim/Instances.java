package io.merapi.dra.claim;

import io.merapi.dra.device.DeviceName;
import io.merapi.dra.device.Use;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.mig.CardState;
import io.merapi.gpu.mig.Cutter;
import io.merapi.gpu.mig.Instance;
import io.merapi.gpu.mig.MigException;
import io.merapi.gpu.mig.Order;
import io.merapi.gpu.node.Owners;
import io.merapi.kubelet.RefusedException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The claims' MIG instances. Preparing, unpreparing and recovery are all the same step here. */
public final class Instances {
  private final Cutter cutter;
  private final Predicate<Order> spared;
  private final Map<String, CardState> states = new ConcurrentHashMap<>();
  private final Map<String, String> failures = new ConcurrentHashMap<>();

  /** The instances to be spared are those of the pods that the MIG daemon has left running. */
  public Instances(Cutter cutter, Predicate<Order> spared) {
    this.cutter = cutter;
    this.spared = spared;
  }

  /** By UUID, as they were last seen. */
  public Map<String, CardState> states() {
    return Map.copyOf(states);
  }

  /** Why the card's instances could not be read, if so. */
  public Optional<String> failure(Gpu card) {
    return Optional.ofNullable(card.mig() ? failures.get(card.uuid()) : null);
  }

  /** Cuts what these claims lack on the card, and destroys what none of them needs. */
  void match(String card, List<Claim> claims) {
    List<Order> orders =
        claims.stream()
            .flatMap(claim ->
                claim
                    .holdings()
                    .map(Claim.Part::name)
                    .filter(device -> device.use() == Use.PARTITIONED && device.card().equals(card))
                    .map(device -> order(claim, device)))
            .toList();
    try {
      states.put(card, cutter.reconcile(card, orders, spared));
      failures.remove(card);
    } catch (MigException failure) {
      states.remove(card);
      failures.put(card, String.valueOf(failure.getMessage()));
    }
  }

  /** Throws {@link RefusedException} unless the last {@link #match} left it ready. */
  Instance of(Claim claim, DeviceName device) {
    CardState state = states.get(device.card());
    Order order = order(claim, device);
    Instance instance = state == null ? null : state.instances().get(order);
    if (instance != null) {
      return instance;
    }
    throw new RefusedException(
        Optional.ofNullable(state)
            .map(known -> known.failures().get(order))
            .map(Throwable::getMessage)
            .or(() -> Optional.ofNullable(failures.get(device.card())))
            .orElse("the instance for " + device + " has not been cut"));
  }

  private static Order order(Claim claim, DeviceName device) {
    return new Order(Owners.claim(claim.uid()), device.card(), device.profile(), device.start());
  }
}
