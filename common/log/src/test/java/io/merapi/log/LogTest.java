package io.merapi.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

class LogTest {
  @Test
  void nothingInAMessageEndsItsValueOrItsLine() {
    String message = "pod \"a\\\" é\r\ntime=now\t\033[2J";

    assertThat(Logfmt.line(Instant.EPOCH, Level.WARN, "io.merapi.server.Binder", message, null))
        .isEqualTo(
            "time=1970-01-01T00:00:00.000Z level=WARN logger=Binder"
                + " msg=\"pod \\\"a\\\\\\\" é\\u000d\\ntime=now\\t\\u001b[2J\"");
  }

  @Test
  void aProgramWritesOneLineForEachEventWhereverItComesFrom() throws IOException {
    List<String> lines = logOfAProgram();

    assertThat(lines).allMatch(line -> line.matches("time=\\S+Z level=.*"));
    assertThat(lines)
        .map(line -> line.replaceFirst("time=\\S+ ", "").replaceAll("\\\\n\\\\tat [^\\\\\"]*", ""))
        .containsExactly(
            "level=INFO logger=Ours msg=\"Bound 2 pods\"",
            "level=DEBUG logger=Ours msg=\"Asked for\"",
            "level=WARN logger=Server msg=\"Lost {} peer\" error=\"java.io.IOException: reset\"",
            "level=ERROR logger=Thread msg=\"The thread 'main' has failed\""
                + " error=\"java.lang.IllegalStateException: lost\"");
  }

  /** In a JVM of its own, as the JDK's logging starts only once. */
  private static List<String> logOfAProgram() throws IOException {
    Process program =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-Dmerapi.debug=true",
                "-classpath",
                System.getProperty("java.class.path"),
                Chatter.class.getName())
            .start();
    try (BufferedReader log = program.errorReader()) {
      // The JVM names the options that it takes from the environment.
      return log.lines().filter(line -> !line.contains("Picked up ")).toList();
    }
  }

  static final class Chatter {
    private Chatter() {}

    static void main() {
      LoggerFactory.getLogger("io.merapi.Ours").info("Bound {} pods", 2);
      LoggerFactory.getLogger("io.merapi.Ours").debug("Asked for");
      LoggerFactory.getLogger("io.netty.Channel").debug("Authorization: Bearer secret");
      LoggerFactory.getLogger("io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils")
          .error("Of no use to anyone");
      java.util.logging.Logger grpc = java.util.logging.Logger.getLogger("io.grpc.Server");
      grpc.fine("Too fine");
      grpc.log(java.util.logging.Level.WARNING, "Lost {} peer", new IOException("reset"));
      throw new IllegalStateException("lost");
    }
  }
}
