package io.merapi.engine.device;

import io.merapi.engine.spec.CardCut;
import java.util.HashMap;
import java.util.Map;

/**
 * The MIG instances on one card. They are counted, as a trial can put one where another still is.
 *
 * @param changes those that reservations will add, or with a negative count take away
 * @param slices a bit for each memory slice that is taken, now or after the changes
 */
public record Cuts(Map<CardCut, Integer> counts, Map<CardCut, Integer> changes, int slices) {
  static final Cuts NONE = new Cuts(Map.of(), Map.of());

  private Cuts(Map<CardCut, Integer> counts, Map<CardCut, Integer> changes) {
    this(counts, changes, slicesOf(counts) | slicesOf(changes));
  }

  /** With one more instance, or with a negative sign one fewer. */
  Cuts plus(CardCut cut, int sign) {
    Map<CardCut, Integer> next = new HashMap<>(counts);
    next.merge(cut, sign, (old, more) -> old + more == 0 ? null : old + more);
    return new Cuts(Map.copyOf(next), changes);
  }

  Cuts changingBy(Cuts kept) {
    return kept.counts.isEmpty() ? this : new Cuts(counts, kept.counts);
  }

  Map<String, Integer> byProfileNow() {
    return addByProfile(counts, new HashMap<>());
  }

  Map<String, Integer> byProfileLater() {
    return addByProfile(changes, byProfileNow());
  }

  private static int slicesOf(Map<CardCut, Integer> cuts) {
    int slices = 0;
    for (Map.Entry<CardCut, Integer> cut : cuts.entrySet()) {
      slices |= cut.getValue() > 0 ? cut.getKey().slices() : 0;
    }
    return slices;
  }

  private static Map<String, Integer> addByProfile(
      Map<CardCut, Integer> cuts, Map<String, Integer> totals) {
    cuts.forEach((cut, count) -> totals.merge(cut.profile(), count, Integer::sum));
    return totals;
  }
}
