package io.merapi.gpu.health;

import io.merapi.nvml.Event;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one card is withdrawn, and when it returns. Time is counted in periods of the watch,
 * which are 5 seconds as a rule.
 */
final class CardHealth {
  /** One failed call is not worth a card's jobs. */
  static final int LOOKS_TO_BELIEVE = 3;

  static final long MINUTE = 12;
  static final long HOUR = 60 * MINUTE;
  static final long DAY = 24 * HOUR;

  private static final long NEVER = Long.MAX_VALUE;

  private final Xids xids;
  private final String boot;
  private final Map<Integer, Long> xidsToldAt = new HashMap<>();

  private @Nullable Fault fault;
  private int recentFaults;
  private long returnedAt;

  /** The fault was an event, and nothing has shown a reset since. */
  private boolean unproved;

  private boolean showedNeedOfReset;
  private boolean beyondRepair;
  private int looksWithSymptom;
  private long wellSince = NEVER;
  private OptionalLong joules = OptionalLong.empty();
  private boolean advised;
  private boolean busy;
  private boolean remapPending;

  CardHealth(Xids xids, String boot) {
    this.xids = xids;
    this.boot = boot;
  }

  /** Takes over a fault from before the daemon's restart. */
  void inherit(String text) {
    Fault earlier = Fault.parse(text, boot);
    if (earlier.xid().filter(xids::isIgnored).isEmpty()) {
      fault = earlier;
      recentFaults = earlier.number();
      unproved = earlier.boot().filter(boot::equals).isPresent();
      joules = earlier.joules();
    }
  }

  Optional<String> fault() {
    return Optional.ofNullable(fault).map(Fault::text);
  }

  /** Whether a reset may help, and would be refused only because we hold the driver. */
  boolean awaitsReset() {
    boolean unmended = unproved || looksWithSymptom > 0 || (fault != null && remapPending);
    return unmended && !beyondRepair && !busy;
  }

  /** True once a minute for each Xid: a faulty program can cause thousands a second. */
  boolean isNews(int xid, long now) {
    xidsToldAt.values().removeIf(told -> now - told >= MINUTE);
    return xidsToldAt.putIfAbsent(xid, now) == null;
  }

  void saw(Event event, long now) {
    Optional<String> words =
        switch (event) {
          case Event.Xid xid -> xids.fault(xid.number(), advised);
          case Event.EccError error ->
              error.corrected() || xids.isIgnored(Xids.DOUBLE_BIT_ERROR)
                  ? Optional.empty()
                  : Optional.of(Symptom.DOUBLE_BIT_ERROR.words());
        };
    if (words.isEmpty()) {
      return;
    }
    wellSince = NEVER;
    // One failure sets off many events, and the first is the nearest to the cause.
    if (!unproved && !beyondRepair) {
      fault = new Fault(words.get(), number(now), Optional.of(boot), joules);
      unproved = true;
    }
  }

  /** The driver was seen unloaded, so it will start the card anew. */
  void driverUnloaded() {
    proveReset();
  }

  private void proveReset() {
    if (unproved) {
      unproved = false;
      wellSince = NEVER;
    }
  }

  void saw(Checkup checkup, long now) {
    busy = checkup.busy();
    advised |= checkup.advised();
    if (checkup.joules().isPresent()) {
      if (checkup.joules().getAsLong() < joules.orElse(0)) {
        proveReset();
      }
      joules = checkup.joules();
    }
    if (checkup.symptom().isPresent()) {
      sawSymptom(checkup.symptom().get(), now);
      return;
    }
    if (showedNeedOfReset) {
      proveReset();
    }
    showedNeedOfReset = false;
    beyondRepair = false;
    looksWithSymptom = 0;
    if (fault == null) {
      return;
    }
    // Without persistence mode the counters start again whenever the last client leaves. A row
    // that still waits to be remapped shows that this was no reset.
    boolean well = !checkup.remapPending() && !(unproved && busy);
    remapPending = checkup.remapPending();
    wellSince = well ? Math.min(wellSince, now) : NEVER;
    if (well && now - wellSince >= probation(fault)) {
      fault = null;
      unproved = false;
      returnedAt = now;
    }
  }

  private void sawSymptom(Symptom symptom, long now) {
    wellSince = NEVER;
    looksWithSymptom++;
    showedNeedOfReset |= symptom.cure() == Symptom.Cure.RESET;
    boolean believed = symptom.cure() != Symptom.Cure.TIME || looksWithSymptom >= LOOKS_TO_BELIEVE;
    beyondRepair |= symptom.cure() == Symptom.Cure.NONE;
    if ((fault == null && believed) || symptom.cure() == Symptom.Cure.NONE) {
      fault = new Fault(symptom.words(), number(now), Optional.empty(), OptionalLong.empty());
    }
  }

  /** Counts a fault, unless the card is withdrawn already. */
  private int number(long now) {
    if (fault == null) {
      recentFaults = now - returnedAt < DAY ? recentFaults + 1 : 1;
    }
    return recentFaults;
  }

  /** How long the card must look well before it returns. */
  private long probation(Fault standing) {
    if (unproved) {
      // The driver's own word that an idle card needs nothing counts too, but only once.
      boolean trusted =
          advised
              && standing.number() == 1
              && standing.xid().filter(xid -> !xids.isAdded(xid)).isPresent();
      return trusted ? HOUR : NEVER;
    }
    return switch (standing.number()) {
      case 0, 1 -> 1;
      case 2 -> MINUTE;
      case 3 -> 10 * MINUTE;
      default -> HOUR;
    };
  }
}
