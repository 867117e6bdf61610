package io.merapi.mig;

import io.merapi.api.vgpu.Cut;
import io.merapi.gpu.grant.Grant;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.mig.CardState;
import io.merapi.gpu.mig.Cutter;
import io.merapi.gpu.mig.Instance;
import io.merapi.gpu.mig.MigException;
import io.merapi.gpu.mig.Mode;
import io.merapi.gpu.mig.Obstacle;
import io.merapi.gpu.mig.Order;
import io.merapi.gpu.node.MigModes;
import io.merapi.gpu.node.Owners;
import io.merapi.gpu.node.Tending;
import io.merapi.gpu.plugin.container.Holder;
import io.merapi.gpu.plugin.offer.Survey;
import io.merapi.kube.Watch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the instances of one card as its pods need them. One thread tends it, and any may read. */
final class CardKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(CardKeeper.class);

  private final Cutter cutter;
  private final MigModes modes;
  private final Setbacks setbacks;
  private final Tending<Set<String>> tending = new Tending<>();
  private volatile Finding finding;

  CardKeeper(Cutter cutter, MigModes modes, Setbacks setbacks, Finding first) {
    this.cutter = cutter;
    this.modes = modes;
    this.setbacks = setbacks;
    finding = first;
  }

  Finding finding() {
    return finding;
  }

  /**
   * Brings the card in line with the grants.
   *
   * @param valid whether a grant passes the check
   * @param holders as they are at the moment of asking, which may be ahead of the survey
   */
  void tend(Gpu card, Survey survey, Predicate<Grant> valid, Supplier<List<Holder>> holders) {
    Set<String> pods = Demand.podsOn(card, survey);
    finding = finding.among(pods);
    if (!tending.isDue(survey.base(), card.uuid(), pods)) {
      setbacks.interrupted();
      return;
    }
    try {
      boolean ours =
          survey.settings().exclusion(card, true).isEmpty()
              && !survey.base().taken().contains(card.uuid());
      Optional<String> switching = ours ? switchMode(card, survey, pods) : Optional.empty();
      List<Demand> demands =
          Demand.on(card, survey).stream()
              .filter(demand -> isWanted(demand, ours, valid, holders.get()))
              .toList();
      CardState state =
          cutter.reconcile(
              card.uuid(),
              demands.stream().map(Demand::order).toList(),
              order -> isSpared(order, survey, pods, holders.get()));
      finding = judge(card, state, demands, switching);
      if (!setbacks.any() && switching.isEmpty()) {
        tending.done(survey.base(), pods, state);
      }
    } catch (MigException failure) {
      setbacks.interrupted();
      finding =
          finding.closed(
              "card %s takes no new pod because it cannot be tended: %s"
                  .formatted(card.uuid(), failure.getMessage()));
    }
  }

  /** Before the instances are cut: some cards leave MIG mode at each reboot. */
  private Optional<String> switchMode(Gpu card, Survey survey, Set<String> pods)
      throws MigException {
    Mode mode = cutter.mode(card.uuid());
    Optional<String> switching =
        modes.follow(survey.base(), card, mode, mode.isOn() && !pods.isEmpty());
    finding = finding.with(cutter.layout(card.uuid()));
    return switching;
  }

  /** What was once admitted needs no new check. Without MIG mode, the attempt fails and says so. */
  private boolean isWanted(
      Demand demand, boolean ours, Predicate<Grant> valid, List<Holder> holders) {
    if (finding.failures().containsKey(demand.podUid())) {
      return false;
    }
    boolean admitted =
        holders.stream().anyMatch(holder -> Demand.ordersOf(holder).containsValue(demand.order()));
    return admitted
        || demand.hasStarted()
        || (ours && (finding.layout().isEmpty() || valid.test(demand.grant())));
  }

  /** No instance goes while its pod may live, or while the DRA driver's pods have the card. */
  private static boolean isSpared(
      Order order, Survey survey, Set<String> pods, List<Holder> holders) {
    return Owners.podOf(order)
        .map(uid ->
            pods.contains(uid) || holders.stream().anyMatch(holder -> holder.podUid().equals(uid)))
        .orElseGet(() -> survey.base().taken().contains(order.card()));
  }

  private Finding judge(
      Gpu card, CardState state, List<Demand> demands, Optional<String> switching) {
    Map<Order, Instance> before = finding.instances();
    if (before != null && !before.keySet().containsAll(state.instances().keySet())) {
      setbacks.created();
    }
    Map<String, String> failures = giveUp(state, demands);
    if (state.layout().isEmpty()) {
      String reason =
          state.mode() == Mode.UNSUPPORTED ? "it has no MIG" : switching.orElse(Finding.MIG_OFF);
      return new Finding(
          card,
          state.layout(),
          Optional.of(reason),
          List.of(),
          state.instances(),
          failures,
          List.of());
    }
    // Excluding the card would also refuse the containers that are already bound to it.
    Optional<String> closed = switching.map(words -> "because " + words).or(setbacks::resting);
    List<String> notices = new ArrayList<>();
    closed.ifPresent(why -> notices.add("card %s takes no new pod %s".formatted(card.uuid(), why)));
    Set<Integer> blocked =
        new TreeSet<>(closed.isPresent() ? Finding.allSlices(state.layout()) : List.of());
    for (Obstacle obstacle : state.obstacles()) {
      // What is spared is under a grant, or is about to go.
      if (obstacle.kind() != Obstacle.Kind.SPARED) {
        IntStream.range(obstacle.start(), obstacle.start() + obstacle.size()).forEach(blocked::add);
        notices.add(describe(card, obstacle));
      }
    }
    return new Finding(
        card,
        state.layout(),
        Optional.empty(),
        List.copyOf(blocked),
        state.instances(),
        failures,
        notices);
  }

  /** The pods to fail, by UID. Only a container that waits to start is a cause. */
  private Map<String, String> giveUp(CardState state, List<Demand> demands) {
    Map<Setbacks.Trouble, Demand> troubles = new HashMap<>();
    for (Demand demand : demands) {
      MigException failure = state.failures().get(demand.order());
      if (failure != null && demand.isAwaited()) {
        troubles.put(
            new Setbacks.Trouble(demand.order(), failure.isPassing() || state.layout().isEmpty()),
            demand);
      }
    }
    Map<String, String> failures = new TreeMap<>(finding.failures());
    for (Setbacks.Trouble trouble : setbacks.hopeless(troubles.keySet())) {
      Demand demand = Objects.requireNonNull(troubles.get(trouble));
      String cause =
          String.valueOf(
              Objects.requireNonNull(state.failures().get(trouble.order())).getMessage());
      LOG.warn("Giving up on pod {}: {}", Watch.key(demand.grant().pod()), cause);
      failures.put(demand.podUid(), cause);
      boolean obstructed =
          state.blockedSlices().stream()
              .anyMatch(slice -> slice >= demand.cut().start() && slice <= demand.cut().last());
      if (state.layout().isPresent() && !obstructed) {
        setbacks.rest(cause);
      }
    }
    return failures;
  }

  private static String describe(Gpu card, Obstacle obstacle) {
    return "on card %s, %s is not offered: %s"
        .formatted(
            card.uuid(),
            new Cut(obstacle.profile(), obstacle.start(), obstacle.size()),
            obstacle.kind() == Obstacle.Kind.FOREIGN
                ? "Merapi did not create that instance, and leaves it alone"
                : "that instance is still in use, though its pod has ended");
  }
}
