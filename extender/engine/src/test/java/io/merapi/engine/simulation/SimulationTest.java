package io.merapi.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each seed is one run. {@code -Dseeds=7,10..20} chooses others, and a failure names its own. */
class SimulationTest {
  private static final Path HISTORIES = Path.of("target", "simulation");

  static IntStream seeds() {
    return Stream.of(System.getProperty("seeds", "1..200").split(","))
        .map(range -> range.split("\\.\\."))
        .flatMapToInt(ends ->
            IntStream.rangeClosed(
                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void thePromisesHoldWhateverHappens(int seed) throws IOException {
    try {
      Runs.run(seed);
    } catch (Runs.Failure failure) {
      Files.write(
          Files.createDirectories(HISTORIES).resolve("seed-" + seed + ".txt"),
          failure.history.stream().map(String::valueOf).toList());
      throw failure;
    }
  }

  @Test
  void aSeedReplaysExactly() {
    for (int seed = 1; seed <= 8; seed++) {
      List<Object> history = Runs.run(seed);
      assertThat(history).hasAtLeastOneElementOfType(Decision.Bind.class).isEqualTo(Runs.run(seed));
    }
  }
}
