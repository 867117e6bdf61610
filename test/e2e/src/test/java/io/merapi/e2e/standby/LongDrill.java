package io.merapi.e2e.standby;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** {@code make drill}: every mishap three times, in random order. */
class LongDrill {
  private static final int ROUNDS = 3;
  private static final int PODS = 2000;
  private static final int NODES = 48;

  @Test
  void jobsCompleteWithinTheirLimitsWhateverFails() {
    String given = System.getProperty("seed", "");
    long seed = given.isEmpty() ? new Random().nextInt(1_000_000) : Long.parseLong(given);
    System.out.println("The seed is " + seed);
    Random random = new Random(seed);
    List<Mishap> mishaps = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      mishaps.addAll(List.of(Mishap.values()));
    }
    Collections.shuffle(mishaps, random);

    Drill.run(mishaps, Math.ceilDiv(PODS, mishaps.size()), NODES, random);
  }
}
