package io.merapi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.cli.terminal.Exit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** For tests that run simulations of files which they write. */
abstract class WithFiles {
  @TempDir Path folder;

  String file(String name, String text) {
    return file(name, text.getBytes(StandardCharsets.UTF_8));
  }

  String file(String name, byte[] bytes) {
    try {
      return Files.write(folder.resolve(name), bytes).toString();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static Run simulate(String... words) {
    return Run.of(
        Map.of(),
        "",
        Stream.concat(Stream.of("vcctl", "simulate"), Stream.of(words)).toArray(String[]::new));
  }

  static JsonNode figures(String... words) {
    Run run =
        simulate(Stream.concat(Stream.of(words), Stream.of("-o", "json")).toArray(String[]::new));
    assertThat(run.exit()).as(run.err()).isEqualTo(Exit.DONE);
    return JsonMapper.shared().readTree(run.out());
  }
}
