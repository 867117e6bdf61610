package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class EngineClockTest {
  private static final long START = 1_800_000_000_000L;

  private long wall = START;
  private long nanos = -5;
  private final EngineClock clock = new EngineClock(() -> Instant.ofEpochMilli(wall), () -> nanos);

  @Test
  void itKeepsTheWallClocksTimeAndFollowsAStepForward() {
    assertThat(after(700)).isEqualTo(START + 700);
    wall += 3_600_000;
    assertThat(after(0)).isEqualTo(START + 3_600_700);
  }

  @Test
  void afterAStepBackItRunsAtHalfSpeedUntilTheyMeet() {
    wall -= 1000;
    assertThat(after(0)).isEqualTo(START);
    assertThat(after(1000)).isEqualTo(START + 500);
    assertThat(after(1000)).isEqualTo(START + 1000).isEqualTo(wall);
    assertThat(after(1000)).isEqualTo(wall);
  }

  private long after(long milliseconds) {
    wall += milliseconds;
    nanos += milliseconds * 1_000_000;
    return clock.now();
  }
}
