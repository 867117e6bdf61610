package io.merapi.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The changes to some collections, through broken connections and restarts of the server. */
public final class Watches implements AutoCloseable {
  private static final Duration TURN = Duration.ofMinutes(2);
  private static final Duration PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(5);

  /** An object as it is now, or as it was last. */
  public record Change(Kind kind, JsonNode object, boolean deleted) {}

  private final Api api;
  private final Terminal terminal;
  private final BlockingQueue<Supplier<Change>> changes = new LinkedBlockingQueue<>();
  private final List<Thread> threads = new ArrayList<>();
  private volatile boolean isClosed;

  public Watches(Api api, Terminal terminal) {
    this.api = api;
    this.terminal = terminal;
  }

  /** Tells of each object that is there, of each known one that is not, and then of changes. */
  public void add(Location collection, List<JsonNode> known) {
    threads.add(Thread.ofVirtual().unstarted(new Watch(collection, known)::run));
  }

  /** Makes {@link #next} throw this, in its turn. */
  public void fail(RuntimeException failure) {
    changes.add(() -> {
      throw failure;
    });
  }

  public Change next() throws InterruptedException {
    start();
    return changes.take().get();
  }

  /** Empty if nothing changes in that time. */
  public Optional<Change> next(Duration patience) throws InterruptedException {
    if (!patience.isPositive()) {
      return Optional.empty();
    }
    start();
    return Optional.ofNullable(changes.poll(patience.toMillis(), TimeUnit.MILLISECONDS))
        .map(Supplier::get);
  }

  @Override
  public void close() {
    isClosed = true;
    threads.forEach(Thread::interrupt);
  }

  /** Not before a change is wanted, as often the first look is enough. */
  private void start() {
    threads.stream().filter(thread -> thread.getState() == Thread.State.NEW).forEach(Thread::start);
  }

  private final class Watch {
    private final Location collection;
    private final Map<String, JsonNode> known = new HashMap<>();
    private String version = "";
    private @Nullable Instant lostAt;

    Watch(Location collection, List<JsonNode> objects) {
      this.collection = collection;
      objects.forEach(object -> known.put(Json.uid(object), object));
    }

    void run() {
      try {
        while (true) {
          turn();
          Thread.sleep(PAUSE);
        }
      } catch (InterruptedException _) {
        // Closed.
      } catch (RuntimeException failure) {
        fail(failure);
      }
    }

    private void turn() {
      try {
        if (version.isEmpty()) {
          list();
        }
        watch();
      } catch (Failure failure) {
        Instant now = terminal.clock().instant();
        if (isClosed) {
          // The HTTP client may have swallowed the interruption.
          Thread.currentThread().interrupt();
          return;
        }
        if (lostAt == null) {
          // A server that is starting refuses in many ways, so only a first refusal is believed.
          if (!failure.mayPass()) {
            throw failure;
          }
          lostAt = now;
          terminal.warn(failure.getMessage() + "; trying again");
        } else if (now.isAfter(lostAt.plus(LONGEST_OUTAGE))) {
          throw failure;
        }
      }
    }

    private void list() {
      JsonNode list = api.get(collection);
      List<JsonNode> items = Json.list(list, "items");
      Map<String, JsonNode> gone = new HashMap<>(known);
      items.forEach(item -> gone.remove(Json.uid(item)));
      gone.values().forEach(object -> tell(object, true));
      items.forEach(object -> tell(object, false));
      version = Json.text(list, "metadata", "resourceVersion");
    }

    private void watch() {
      Location location =
          collection
              .with("watch", "true")
              .with("allowWatchBookmarks", "true")
              .with("resourceVersion", version)
              .with("timeoutSeconds", Long.toString(TURN.toSeconds()));
      try (var lines =
          new BufferedReader(
              new InputStreamReader(api.open(location, TURN.plusSeconds(30)), UTF_8))) {
        lostAt = null;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
          JsonNode event = JsonMapper.shared().readTree(line);
          String type = Json.text(event, "type");
          // An error says that the version is too old. It has none, so the next turn lists.
          version = Json.text(event, "object", "metadata", "resourceVersion");
          if (type.equals("ERROR")) {
            return;
          } else if (!type.equals("BOOKMARK")) {
            tell(event.path("object"), type.equals("DELETED"));
          }
        }
      } catch (IOException | JacksonException failure) {
        throw new Failure(Exit.NO_CLUSTER, "lost the connection to the cluster", failure);
      }
    }

    private void tell(JsonNode object, boolean deleted) {
      if (deleted) {
        known.remove(Json.uid(object));
      } else {
        known.put(Json.uid(object), object);
      }
      changes.add(() -> new Change(collection.kind(), object, deleted));
    }
  }
}
