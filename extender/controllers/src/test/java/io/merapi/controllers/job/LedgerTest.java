package io.merapi.controllers.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.api.batch.JobStatus;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LedgerTest {
  /** Released jobs hold this, so it must stay readable. */
  private static final Map<String, String> STORED =
      Map.of(
          "merapi.io/succeeded",
          "master=0;worker=0-3,8",
          "merapi.io/restarting",
          "worker=5",
          "merapi.io/timers",
          "2027-01-01T00:01:00Z PodEvicted RestartJob worker=6-7 free\n2027-01-01T00:02:00Z TaskCompleted CompleteJob master=0",
          "merapi.io/retired-group",
          "group-uid",
          "merapi.io/last-eviction",
          "2027-01-01T00:00:00Z",
          "merapi.io/last-command",
          "command-uid");

  @Test
  void whatIsStoredIsReadWhole() {
    Ledger ledger = read(STORED);

    assertThat(ledger.succeeded().size()).isEqualTo(6);
    assertThat(ledger.timers()).extracting(Trigger::free).containsExactly(true, false);
    assertThat(ledger.writtenInto(Map.of())).isEqualTo(STORED);
  }

  @Test
  void aSpoiledEntryCostsOnlyItself() {
    Ledger ledger =
        read(
            Map.of(
                "merapi.io/succeeded",
                "worker=1",
                "merapi.io/restarting",
                "worker=9-1",
                "merapi.io/timers",
                "soon\n\nx y z w"));

    assertThat(ledger.writtenInto(Map.of())).isEqualTo(Map.of("merapi.io/succeeded", "worker=1"));
  }

  private static Ledger read(Map<String, String> entries) {
    return Ledger.of(
        World.JSON.convertValue(Map.of("controlledResources", entries), JobStatus.class));
  }

  @Test
  void noSlotsReadBackAsTheyAreWrittenButATimerNeedsSome() {
    assertThat(Slots.parse(Slots.NONE.toString())).isEqualTo(Slots.NONE);
    assertThatThrownBy(() -> Trigger.parse("2026-01-31T12:00:00Z PodFailed RestartJob worker="))
        .hasMessageEndingWith("is not a timer");
  }
}
