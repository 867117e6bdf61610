package io.merapi.engine.planner;

import io.merapi.engine.cluster.Changes;
import io.merapi.engine.cluster.SetMap;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.time.Timers;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;

/** Which gangs are to be looked at. The rest are parked until something happens that could help. */
public final class Agenda {
  private record Berth(Set<Trigger> triggers, BooleanSupplier mayReserve, Timers.Timer alarm) {}

  private final Timers timers;
  private Set<Gang> awake = new LinkedHashSet<>();
  private final Map<Gang, Berth> parked = new LinkedHashMap<>();
  private final SetMap<Trigger, Gang> byTrigger = new SetMap<>();

  private boolean isStirred;

  public Agenda(Timers timers) {
    this.timers = timers;
  }

  public void wake(Gang gang) {
    unpark(gang);
    awake.add(gang);
  }

  /** Notes a change that the ledger does not show, so that the triggers are looked at. */
  public void stir() {
    isStirred = true;
  }

  /** Wakes a gang whose change may bear on others. */
  public void disturb(Gang gang) {
    wake(gang);
    stir();
  }

  public boolean hasAwake() {
    return !awake.isEmpty();
  }

  boolean takeStir() {
    boolean stirred = isStirred;
    isStirred = false;
    return stirred;
  }

  void unpark(Gang gang) {
    Berth berth = parked.remove(gang);
    if (berth != null) {
      berth.alarm().cancel();
      berth.triggers().forEach(trigger -> byTrigger.remove(trigger, gang));
    }
  }

  /** Wakes every gang that waits for anything. */
  public void wakeAll() {
    parkedGangs().forEach(this::wake);
  }

  public void wakeThoseWithATopology() {
    parked.keySet().stream()
        .filter(gang -> !gang.topologyWishes().isEmpty())
        .toList()
        .forEach(this::wake);
  }

  /**
   * Sees that each gang whose reason quotes amounts has a turn coming, at the moment given for it.
   */
  void planRefreshes(ToLongFunction<Gang> moment) {
    parked.forEach((gang, berth) -> {
      if (!berth.triggers().isEmpty()) {
        berth.alarm().setNoLaterThan(moment.applyAsLong(gang));
      }
    });
  }

  /**
   * These stay parked until their turn, since those ahead of them may use up what has come free.
   */
  List<Gang> helpedBy(Changes changes) {
    return byTrigger.keys().stream()
        .filter(trigger -> trigger.hasFired(changes))
        .flatMap(trigger -> byTrigger.get(trigger).stream())
        .toList();
  }

  /** Whether the gang is parked, and nothing is left of the news that could help it. */
  boolean maySleepOn(Gang gang, News news) {
    Berth berth = parked.get(gang);
    return berth != null
        && berth.triggers().stream().noneMatch(news::fires)
        && !berth.mayReserve().getAsBoolean();
  }

  boolean hasGangsWaitingForRoom() {
    return !byTrigger.keys().isEmpty();
  }

  List<Gang> parkedGangs() {
    return List.copyOf(parked.keySet());
  }

  List<Gang> takeAwake() {
    List<Gang> taken = List.copyOf(awake);
    if (!taken.isEmpty()) {
      // Clearing it would cost as much as the most that it has ever held.
      awake = new LinkedHashSet<>();
    }
    return taken;
  }

  void park(Gang gang, Wait why, OptionalLong wakeAt) {
    // What it did in its own turn may have woken it again.
    if (awake.contains(gang)) {
      return;
    }
    Berth berth = new Berth(why.triggers(), why.mayReserve(), timers.create(() -> wake(gang)));
    wakeAt.ifPresent(berth.alarm()::setFor);
    why.triggers().forEach(trigger -> byTrigger.add(trigger, gang));
    parked.put(gang, berth);
  }
}
