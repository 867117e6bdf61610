package io.merapi.dra.claim;

import io.merapi.dra.device.DeviceName;
import io.merapi.dra.device.Use;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.mig.CardState;
import io.merapi.gpu.mig.Cutter;
import io.merapi.gpu.mig.Instance;
import io.merapi.gpu.mig.MigException;
import io.merapi.gpu.mig.Order;
import io.merapi.gpu.node.NodeSurvey;
import io.merapi.gpu.node.Owners;
import io.merapi.gpu.node.Tending;
import io.merapi.kubelet.RefusedException;
import java.util.HashMap;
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
  private final Map<String, Tending<Wanted>> tendings = new HashMap<>();

  // A switch of modes, or one that is left pending, changes the card's mode or its exclusion.
  private record Wanted(List<Order> orders, boolean mig, Optional<String> exclusion) {}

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

  /** A {@link #match}, if the card is due for one. */
  void tend(Gpu card, List<Claim> claims, NodeSurvey survey) {
    Wanted wanted =
        new Wanted(
            ordersOn(card.uuid(), claims),
            card.mig(),
            Optional.ofNullable(survey.excluded().get(card.uuid())));
    Tending<Wanted> tending = tendingOf(card.uuid());
    if (tending.isDue(survey, card.uuid(), wanted)) {
      match(card.uuid(), claims);
      CardState state = states.get(card.uuid());
      if (state != null && state.failures().isEmpty()) {
        tending.done(survey, wanted, state);
      }
    }
  }

  /** Cuts what these claims lack on the card, and destroys what none of them needs. */
  void match(String card, List<Claim> claims) {
    tendingOf(card).reopen();
    try {
      states.put(card, cutter.reconcile(card, ordersOn(card, claims), spared));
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

  private Tending<Wanted> tendingOf(String card) {
    return tendings.computeIfAbsent(card, _ -> new Tending<>());
  }

  private static List<Order> ordersOn(String card, List<Claim> claims) {
    return claims.stream()
        .flatMap(claim ->
            claim
                .holdings()
                .map(Claim.Part::name)
                .filter(device -> device.use() == Use.PARTITIONED && device.card().equals(card))
                .map(device -> order(claim, device)))
        .toList();
  }

  private static Order order(Claim claim, DeviceName device) {
    return new Order(Owners.claim(claim.uid()), device.card(), device.profile(), device.start());
  }
}
