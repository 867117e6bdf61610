package io.merapi.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How one run of a program, inside this JVM, ended. */
record Run(Exit exit, String out, String err) {
  static final Clock CLOCK =
      Clock.fixed(Instant.parse("2026-03-02T01:03:05Z"), ZoneId.of("America/New_York"));

  /**
   * The program sees these variables alone, and so never the kubeconfig of whoever runs the tests.
   */
  static Run of(Map<String, String> variables, String input, String... words) {
    var out = new ByteArrayOutputStream();
    Run run = into(out, variables, input, words);
    return new Run(run.exit, out.toString(UTF_8), run.err);
  }

  static Run into(OutputStream out, Map<String, String> variables, String input, String... words) {
    return into(out, new ByteArrayOutputStream(), variables, input, words);
  }

  static Run into(
      OutputStream out,
      ByteArrayOutputStream err,
      Map<String, String> variables,
      String input,
      String... words) {
    Map<String, String> environment = new HashMap<>(Map.of("HOME", "target/no-home"));
    environment.putAll(variables);
    var terminal =
        new Terminal(
            words[0],
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            new PrintStream(err, true, UTF_8),
            environment,
            CLOCK);
    return new Run(
        Main.run(terminal, List.of(words).subList(1, words.length)), "", err.toString(UTF_8));
  }

  /** The output, having checked that there was no complaint. */
  String succeeded() {
    assertThat(err).isEmpty();
    assertThat(exit).isEqualTo(Exit.DONE);
    return out;
  }

  void failed(Exit expected, String... parts) {
    assertThat(err).hasLineCount(1).contains(parts).doesNotContain("Exception");
    assertThat(exit).isEqualTo(expected);
  }
}
