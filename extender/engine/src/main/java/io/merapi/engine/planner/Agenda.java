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

/** Which gangs are to be looked at. The rest are parked until something happens that could help. */
public final class Agenda {
  private record Spot(Set<Trigger> triggers, Timers.Timer alarm) {}

  private final Timers timers;
  private final Set<Gang> awake = new LinkedHashSet<>();
  private final Map<Gang, Spot> parked = new LinkedHashMap<>();
  private final SetMap<Trigger, Gang> byTrigger = new SetMap<>();

  public Agenda(Timers timers) {
    this.timers = timers;
  }

  public void wake(Gang gang) {
    Spot spot = parked.remove(gang);
    if (spot != null) {
      spot.alarm().cancel();
      spot.triggers().forEach(trigger -> byTrigger.remove(trigger, gang));
    }
    awake.add(gang);
  }

  /** Wakes every gang that waits for anything. */
  public void wakeAll() {
    List.copyOf(parked.keySet()).forEach(this::wake);
  }

  /** Wakes the gangs whose reasons quote amounts, but for those that have a turn coming anyway. */
  void wakeToRefreshReasons() {
    parked.entrySet().stream()
        .filter(
            entry -> !entry.getValue().triggers().isEmpty() && !entry.getValue().alarm().isSet())
        .map(Map.Entry::getKey)
        .toList()
        .forEach(this::wake);
  }

  void wakeThoseHelpedBy(Changes changes) {
    byTrigger.keys().stream()
        .filter(trigger -> trigger.hasFired(changes))
        .flatMap(trigger -> byTrigger.get(trigger).stream())
        .toList()
        .forEach(this::wake);
  }

  boolean hasGangsWaitingForRoom() {
    return !byTrigger.keys().isEmpty();
  }

  List<Gang> takeAwake() {
    List<Gang> taken = List.copyOf(awake);
    awake.clear();
    return taken;
  }

  void park(Gang gang, Set<Trigger> triggers, OptionalLong wakeAt) {
    Spot spot = new Spot(triggers, timers.create(() -> wake(gang)));
    wakeAt.ifPresent(spot.alarm()::setFor);
    triggers.forEach(trigger -> byTrigger.add(trigger, gang));
    parked.put(gang, spot);
  }
}
