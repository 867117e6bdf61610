package io.merapi.controllers.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LanesTest {
  @Test
  void aFullLaneHoldsUpOnlyItsOwnKeysAndWakesThemInTurn() {
    List<String> log = new ArrayList<>();
    Lanes<String> lanes = new Lanes<>(1, key -> log.add("woke " + key));

    lanes.run(
        "slow",
        "a",
        () -> {
          lanes.run("slow", "b", () -> log.add("ran b"));
          lanes.run("slow", "c", () -> log.add("ran c"));
          lanes.run("other", "d", () -> log.add("ran d"));
        });
    lanes.run("slow", "b", () -> log.add("ran b"));

    assertThat(log).containsExactly("ran d", "woke b", "ran b", "woke c");
  }

  @Test
  void aKeyThatChangesLanesPassesItsTurnOn() {
    List<String> woken = new ArrayList<>();
    Lanes<String> lanes = new Lanes<>(1, woken::add);
    lanes.run("old", "a", () -> List.of("b", "c").forEach(key -> lanes.run("old", key, () -> {})));

    lanes.run("new", "b", () -> {});

    assertThat(woken).containsExactly("b", "c");
  }
}
