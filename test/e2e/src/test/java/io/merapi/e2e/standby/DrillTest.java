package io.merapi.e2e.standby;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The short form of {@link LongDrill}. */
class DrillTest {
  @Test
  void jobsCompleteWithinTheirLimitsWhateverFails() {
    // The node goes first, as Kubernetes takes a minute to remove its pods.
    List<Mishap> mishaps =
        List.of(
            Mishap.NODE_DELETED,
            Mishap.LEADERS_KUBE_SCHEDULER_KILLED,
            Mishap.RENEWALS_REFUSED,
            Mishap.API_SERVER_KILLED,
            Mishap.LEADER_PAUSED);

    Drill.run(mishaps, 15, 12, new Random(1));
  }
}
