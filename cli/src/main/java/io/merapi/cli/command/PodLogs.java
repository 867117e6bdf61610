package io.merapi.cli.command;

import static java.util.Objects.requireNonNull;

import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Location;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Prints or follows pods' logs, each run of a container once. One that fails stops no other. */
final class PodLogs {
  private static final String DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container";
  private static final int TRIES_TO_FOLLOW = 10;

  /** How far a pod's status may lag behind its container. */
  private static final Duration STATUS_LAG = Duration.ofSeconds(30);

  private record Follower(JsonNode pod, LogCopy copy, Thread thread, CountDownLatch stopped) {}

  private final Session session;
  private final String container;
  private final Map<String, String> query;
  private final boolean prefixed;
  private final Duration silence;

  /** By the pod's UID, and then by how often the container had restarted. */
  private final Map<String, Map<Long, Follower>> followers = new HashMap<>();

  private final AtomicReference<Exit> exit = new AtomicReference<>(Exit.DONE);
  private volatile boolean anyFound;

  /**
   * @param silence how long a log that should end may be silent, or zero for any time
   */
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

  void print(JsonNode pod) throws InterruptedException {
    if (status(pod).isPresent()) {
      try {
        copyOf(pod).run(1, silence);
        anyFound = true;
      } catch (Failure failure) {
        report(pod, failure);
      }
    }
  }

  /** Takes note of a pod's state, and starts to follow its container's latest run if it is new. */
  void follow(JsonNode pod, boolean deleted, Consumer<Failure> onLostReader) {
    Map<Long, Follower> runs = followers.computeIfAbsent(Json.uid(pod), _ -> new HashMap<>());
    JsonNode status = deleted ? null : status(pod).orElse(null);
    long latest = status == null ? -1 : Json.number(status, "restartCount");
    if (status != null) {
      runs.computeIfAbsent(latest, _ -> start(pod, onLostReader));
    }
    boolean running =
        status != null
            && status.path("state").has("running")
            && !pod.path("metadata").has("deletionTimestamp");
    runs.forEach((run, follower) -> {
      if (run != latest || !running) {
        follower.stopped().countDown();
      }
    });
  }

  /** Waits for the followed logs to end, but not for those that have fallen silent. */
  Exit finish(String jobState) throws InterruptedException {
    List<Follower> open = new ArrayList<>();
    followers.values().forEach(runs -> open.addAll(runs.values()));
    open.forEach(follower -> follower.stopped().countDown());
    while (!open.isEmpty()) {
      Map<Thread, Long> before = new HashMap<>();
      open.forEach(follower -> before.put(follower.thread(), follower.copy().progress()));
      long end = System.nanoTime() + silence.toNanos();
      for (Follower follower : List.copyOf(open)) {
        if (follower
            .thread()
            .join(
                silence.isZero()
                    ? Duration.ofDays(1)
                    : Duration.ofNanos(end - System.nanoTime()))) {
          open.remove(follower);
        } else if (!silence.isZero()
            && Objects.equals(before.get(follower.thread()), follower.copy().progress())) {
          follower.thread().interrupt();
          open.remove(follower);
          report(
              follower.pod(),
              new Failure(Exit.FAILED, "gave up on its log, which is silent and does not end"));
        }
      }
    }
    Exit worst = requireNonNull(exit.get());
    if (!anyFound && worst == Exit.DONE) {
      String what = container.isEmpty() ? "no chosen pod" : "no container " + container;
      throw new Failure(
          Exit.NOT_FOUND,
          "there are no logs, as %s has started or is left; %s".formatted(what, jobState));
    }
    return worst;
  }

  private Follower start(JsonNode pod, Consumer<Failure> onLostReader) {
    LogCopy copy = copyOf(pod);
    var stopped = new CountDownLatch(1);
    Runnable following =
        () -> {
          try {
            copyToTheEnd(pod, copy, stopped);
          } catch (Failure failure) {
            onLostReader.accept(failure);
          } catch (InterruptedException _) {
            // Given up on.
          }
        };
    return new Follower(pod, copy, Thread.ofVirtual().start(following), stopped);
  }

  private void copyToTheEnd(JsonNode pod, LogCopy copy, CountDownLatch stopped)
      throws InterruptedException {
    try {
      copy.run(TRIES_TO_FOLLOW, Duration.ZERO);
      anyFound = true;
      Duration lag = silence.isZero() || silence.compareTo(STATUS_LAG) > 0 ? STATUS_LAG : silence;
      if (!stopped.await(lag.toMillis(), TimeUnit.MILLISECONDS)) {
        throw new Failure(Exit.FAILED, "its log ended, though the container still runs");
      }
    } catch (Failure failure) {
      if (!Thread.currentThread().isInterrupted()) {
        report(pod, failure);
      }
    }
  }

  /** That of the container, if it has ever run. */
  private Optional<JsonNode> status(JsonNode pod) {
    return Stream.of("containerStatuses", "initContainerStatuses", "ephemeralContainerStatuses")
        .flatMap(field -> Json.list(pod, "status", field).stream())
        .filter(status -> Json.text(status, "name").equals(containerOf(pod)))
        .filter(status ->
            status.path("state").has("running")
                || status.path("state").has("terminated")
                || status.path("lastState").has("terminated"))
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

  private LogCopy copyOf(JsonNode pod) {
    Location log =
        Kind.POD
            .in(Json.namespace(pod))
            .below(Json.name(pod))
            .below("log")
            .with("container", containerOf(pod));
    for (var parameter : query.entrySet()) {
      log = log.with(parameter.getKey(), parameter.getValue());
    }
    return new LogCopy(session, log, prefixed ? "[" + Json.name(pod) + "] " : "");
  }

  /** Throws the failure if it concerns every log. */
  private void report(JsonNode pod, Failure failure) {
    if (failure.exit() == Exit.BROKEN_PIPE) {
      exit.set(Exit.BROKEN_PIPE);
      throw failure;
    }
    session.terminal().warn("pod " + Json.name(pod) + ": " + failure.getMessage());
    // Pods come and go in a job's ordinary life.
    if (failure.exit() != Exit.NOT_FOUND) {
      exit.compareAndSet(Exit.DONE, failure.exit());
    }
  }
}
