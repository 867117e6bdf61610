package io.merapi.controllers.job;

import io.merapi.fuzz.Target;
import java.util.List;

/** What the Job controller keeps in a job's status. */
public final class LedgerTargets {
  private LedgerTargets() {}

  public static List<Target> all() {
    return List.of(
        Target.ofFormat("slots", Slots::parse, Slots::toString, "master=0;worker=0-3,8"),
        Target.ofText(
                "timer",
                text -> Trigger.parse(text).toString(),
                "2026-01-31T12:00:00Z PodFailed RestartJob worker=0-3 free")
            .refusingWith(IllegalArgumentException.class));
  }
}
