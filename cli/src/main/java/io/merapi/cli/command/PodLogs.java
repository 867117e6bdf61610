package io.merapi.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Location;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Copies pods' logs to the output. One that fails does not stop the others. */
final class PodLogs {
  private static final String DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container";

  /** A longer line, such as a progress bar's, is broken so that it shows. */
  private static final int LONGEST_LINE = 1 << 20;

  private final Session session;
  private final String container;
  private final Map<String, String> query;
  private final boolean prefixed;
  private final Duration silence;
  private final Map<String, Thread> followed = new HashMap<>();
  private final AtomicReference<Exit> exit = new AtomicReference<>(Exit.DONE);
  private boolean anyStarted;

  PodLogs(
      Session session,
      String container,
      Map<String, String> query,
      boolean prefixed,
      Duration silence) {
    this.session = session;
    this.container = container;
    this.query = query;
    this.prefixed = prefixed;
    this.silence = silence;
  }

  void print(JsonNode pod) {
    if (run(pod).isPresent()) {
      anyStarted = true;
      copyOrReport(pod);
    }
  }

  /** Starts to follow the container's latest run, if it has one that is not followed yet. */
  void follow(JsonNode pod, Consumer<Failure> onLostReader) {
    Runnable copying =
        () -> {
          try {
            copyOrReport(pod);
          } catch (Failure failure) {
            onLostReader.accept(failure);
          }
        };
    run(pod)
        .ifPresent(run -> {
          anyStarted = true;
          followed.computeIfAbsent(run, _ -> Thread.ofVirtual().start(copying));
        });
  }

  /** Waits for the followed logs to end. */
  Exit finish(String jobState) throws InterruptedException {
    if (!anyStarted) {
      String what = container.isEmpty() ? "no chosen pod" : "no container " + container;
      throw new Failure(
          Exit.NOT_FOUND,
          "there are no logs, as %s has started or is left; %s".formatted(what, jobState));
    }
    for (Thread thread : followed.values()) {
      thread.join();
    }
    return requireNonNull(exit.get());
  }

  /** Names the latest run of the container, if it has had one. */
  private Optional<String> run(JsonNode pod) {
    return Stream.of("containerStatuses", "initContainerStatuses", "ephemeralContainerStatuses")
        .flatMap(field -> Json.list(pod, "status", field).stream())
        .filter(status -> Json.text(status, "name").equals(containerOf(pod)))
        .filter(status ->
            status.path("state").has("running")
                || status.path("state").has("terminated")
                || status.path("lastState").has("terminated"))
        .map(status -> Json.uid(pod) + "/" + Json.number(status, "restartCount"))
        .findFirst();
  }

  private String containerOf(JsonNode pod) {
    if (!container.isEmpty()) {
      return container;
    }
    List<String> names =
        Json.list(pod, "spec", "containers").stream().map(each -> Json.text(each, "name")).toList();
    String usual = Json.annotation(pod, DEFAULT_CONTAINER);
    return names.contains(usual) ? usual : names.getFirst();
  }

  private void copyOrReport(JsonNode pod) {
    Location log =
        Kind.POD
            .in(Json.namespace(pod))
            .below(Json.name(pod))
            .below("log")
            .with("container", containerOf(pod));
    for (var parameter : query.entrySet()) {
      log = log.with(parameter.getKey(), parameter.getValue());
    }
    try (InputStream bytes = session.api().open(log, silence)) {
      copy(bytes, prefixed ? "[" + Json.name(pod) + "] " : "");
    } catch (IOException failure) {
      report(pod, new Failure(Exit.FAILED, "the log broke off", failure));
    } catch (Failure failure) {
      if (failure.exit() == Exit.BROKEN_PIPE) {
        exit.set(Exit.BROKEN_PIPE);
        throw failure;
      }
      report(pod, failure);
    }
  }

  private void report(JsonNode pod, Failure failure) {
    session.terminal().warn("pod " + Json.name(pod) + ": " + failure.getMessage());
    // Pods come and go in a job's ordinary life.
    if (failure.exit() != Exit.NOT_FOUND) {
      exit.compareAndSet(Exit.DONE, failure.exit());
    }
  }

  /** With a prefix, only whole lines are written, so that those of two pods never mix. */
  private void copy(InputStream log, String prefix) throws IOException {
    byte[] chunk = new byte[1 << 16];
    var line = new ByteArrayOutputStream();
    var ready = new ByteArrayOutputStream();
    for (int length = log.read(chunk); length >= 0; length = log.read(chunk)) {
      int start = 0;
      for (int index = 0; index < length && !prefix.isEmpty(); index++) {
        if (chunk[index] == '\n') {
          line.write(chunk, start, index - start);
          move(prefix, line, ready);
          start = index + 1;
        }
      }
      (prefix.isEmpty() ? ready : line).write(chunk, start, length - start);
      if (line.size() >= LONGEST_LINE) {
        move(prefix, line, ready);
      }
      session.terminal().write(ready.toByteArray());
      ready.reset();
    }
    if (line.size() > 0) {
      move(prefix, line, ready);
      session.terminal().write(ready.toByteArray());
    }
  }

  private static void move(String prefix, ByteArrayOutputStream line, ByteArrayOutputStream ready)
      throws IOException {
    ready.write(prefix.getBytes(UTF_8));
    line.writeTo(ready);
    ready.write('\n');
    line.reset();
  }
}
