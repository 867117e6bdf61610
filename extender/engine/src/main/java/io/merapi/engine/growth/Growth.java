package io.merapi.engine.growth;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Timers;
import io.merapi.engine.time.Timing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the demand that is shown up to date. A change waits a moment, so that a burst costs one
 * review, unless a queue would meanwhile show more than its limit allows.
 */
public final class Growth {
  private final State state;
  private final Predicate<Gang> hasReservation;
  private final Timing timing;
  private final Consumer<Decision> outbox;
  private final Map<Gang, Reason.Cause> waits = new LinkedHashMap<>();
  private final Timers.Timer pause;
  private Map<GroupRef, Decision.Demand> shown = Map.of();
  private Allowance allowance;
  private boolean isOn;
  private boolean isDue;

  public Growth(
      State state, Predicate<Gang> hasReservation, Timing timing, Consumer<Decision> outbox) {
    this.state = state;
    this.hasReservation = hasReservation;
    this.timing = timing;
    this.outbox = outbox;
    this.allowance = new Allowance(state.cluster());
    this.pause = state.timers().create(() -> isDue = true);
  }

  /** Notes how a gang's turn ended: what it waits for, or null. */
  public void note(Gang gang, Reason.@Nullable Cause cause) {
    if (cause != null) {
      waits.put(gang, cause);
    } else if (!gang.hasPlans() || gang.waiting().isEmpty()) {
      // While a minimum is on its way, its surplus members go on waiting for what they did.
      waits.remove(gang);
    }
    if (isOn && !pause.isSet() && !(waits.isEmpty() && shown.isEmpty())) {
      pause.setFor(state.now() + timing.settle());
    }
  }

  /** Call once every gang that was awake has had its turn. */
  public void review() {
    boolean wasOn = isOn;
    isOn = state.policy().has(Policy.Feature.AUTOSCALING);
    if (isDue || isOn != wasOn || allowance.isOverdrawn()) {
      isDue = false;
      pause.cancel();
      allowance = new Allowance(state.cluster());
      publish(isOn ? new Showing(state, allowance, hasReservation).choose(waits) : Map.of());
    }
  }

  /** What is taken back goes first, as it makes room for the rest. */
  private void publish(Map<GroupRef, Decision.Demand> next) {
    shown.keySet().stream()
        .filter(group -> !next.containsKey(group))
        .forEach(group -> outbox.accept(new Decision.Demand(group, List.of(), List.of())));
    next.values().stream()
        .filter(demand -> !demand.equals(shown.get(demand.group())))
        .forEach(outbox);
    shown = next;
  }
}
