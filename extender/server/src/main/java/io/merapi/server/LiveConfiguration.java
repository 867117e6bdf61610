package io.merapi.server;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.schema.Absent;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.Policy;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Failures;
import io.merapi.kube.Watches;
import io.merapi.translate.configuration.InvalidConfigurationException;
import io.merapi.translate.configuration.PolicyCatalog;
import io.merapi.translate.configuration.SchedulerConfiguration;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the scheduler configuration. A broken one is reported, and the last good one stays. */
final class LiveConfiguration {
  /** Hears whether the latest configuration is in use, and how much of it has no effect. */
  interface Observer {
    void show(boolean valid, int warnings);
  }

  private static final Logger LOG = LoggerFactory.getLogger(LiveConfiguration.class);
  private static final String KEY = "volcano-scheduler.conf";
  private static final Duration POLL_PERIOD = Duration.ofMillis(500);
  private static final int MAX_FILE_BYTES = 1 << 20;

  private final Consumer<Event> engine;
  private final Observer observer;
  private final PolicyCatalog catalog;
  private final List<Consumer<SchedulerConfiguration>> listeners = new CopyOnWriteArrayList<>();
  private volatile @Nullable String awaitedConfigMap;
  private volatile Policy policy = Policy.DEFAULT;
  private volatile boolean hasLoaded;
  private volatile int warningCount;
  private volatile BiConsumer<String, String> warnOnSource = (_, _) -> {};

  /** What a file held, byte for byte, or why it could not be read. */
  private record Snapshot(String bytes, @Nullable String trouble) {}

  /** A file that has been loaded. */
  final class FollowedFile {
    private final Path file;
    private Snapshot loaded;
    private Snapshot previous;

    private FollowedFile(Path file, Snapshot first) {
      this.file = file;
      loaded = first;
      previous = first;
    }

    /** A half-written file can still be valid, so a change must be seen twice running. */
    void check() {
      Snapshot current = read(file);
      if (current.equals(previous) && !current.equals(loaded)) {
        loaded = current;
        load(file, current);
      }
      previous = current;
    }
  }

  LiveConfiguration(Consumer<Event> engine, Observer observer, PolicyCatalog catalog) {
    this.catalog = catalog;
    this.engine = engine;
    this.observer = observer;
  }

  /** Adds a listener for the settings that are not the engine's. Call before following anything. */
  void onLoad(Consumer<SchedulerConfiguration> listener) {
    listeners.add(listener);
  }

  /** Follows whichever is given. It returns once that has been read. */
  void follow(
      KubernetesClient client,
      EventRecorder events,
      @Nullable Path file,
      @Nullable String configMap) {
    if (file != null) {
      followFile(file);
    } else if (configMap != null) {
      // Before the other watches, as it says how much of each pod to keep.
      Watches own = new Watches(client);
      followConfigMap(own, configMap, events);
      own.start();
      warnIfAbsent();
    }
  }

  /**
   * Loads the file now, and polls it from then on, which also works through a mounted ConfigMap's
   * links.
   */
  void followFile(Path file) {
    FollowedFile followed = loadFile(file);
    Thread.startVirtualThread(() -> poll(followed));
  }

  FollowedFile loadFile(Path file) {
    evictNothingUntilLoaded();
    Snapshot first = read(file);
    load(file, first);
    return new FollowedFile(file, first);
  }

  /** Follows the ConfigMap {@code NAMESPACE/NAME}, and leaves its reports on it as events. */
  void followConfigMap(Watches watches, String key, EventRecorder events) {
    evictNothingUntilLoaded();
    String source = "ConfigMap " + key;
    awaitedConfigMap = source;
    int slash = key.indexOf('/');
    watches
        .named(ConfigMap.class, key.substring(0, slash), key.substring(slash + 1))
        .listen((before, after) -> {
          awaitedConfigMap = null;
          if (after == null) {
            reject(source, "it was deleted", (_, _) -> {});
          } else if (before == null || !Objects.equals(textOf(before), textOf(after))) {
            BiConsumer<String, String> warn =
                (reason, message) -> events.warning(after, reason, message);
            warnOnSource = warn;
            String text = textOf(after);
            if (text == null) {
              reject(source, "it has no key " + KEY, warn);
            } else if (load(source, text.getBytes(StandardCharsets.UTF_8), warn)) {
              events.normal(after, "ConfigurationLoaded", "the scheduler configuration is in use");
            }
          }
        });
  }

  /** The policy in use, which the engine may be about to hear of. */
  Policy policy() {
    return policy;
  }

  /** Leaves a warning on the ConfigMap, if that is where the configuration comes from. */
  void warn(String reason, String message) {
    warnOnSource.accept(reason, message);
  }

  /** Call once the watches are full. */
  void warnIfAbsent() {
    String source = awaitedConfigMap;
    if (source != null) {
      reject(source, "it does not exist", (_, _) -> {});
    }
  }

  /** The built-in policy evicts, which the operator's own may forbid. */
  private void evictNothingUntilLoaded() {
    use(Policy.DEFAULT.withEviction(EvictionPolicy.Mode.OFF));
  }

  private void use(Policy next) {
    policy = next;
    engine.accept(new Event.SetPolicy(next));
  }

  private static void poll(FollowedFile file) {
    try {
      while (true) {
        Thread.sleep(POLL_PERIOD);
        file.check();
      }
    } catch (InterruptedException _) {
      // Told to stop.
    }
  }

  private void load(Path file, Snapshot snapshot) {
    String trouble = snapshot.trouble();
    if (trouble != null) {
      reject(file.toString(), trouble, (_, _) -> {});
    } else {
      load(file.toString(), snapshot.bytes().getBytes(StandardCharsets.ISO_8859_1), (_, _) -> {});
    }
  }

  private boolean load(String source, byte[] yaml, BiConsumer<String, String> warn) {
    SchedulerConfiguration configuration;
    try {
      configuration = SchedulerConfiguration.parse(yaml, catalog);
    } catch (InvalidConfigurationException failure) {
      reject(source, Failures.describe(failure), warn);
      return false;
    }
    use(configuration.policy());
    listeners.forEach(listener -> listener.accept(configuration));
    hasLoaded = true;
    warningCount = configuration.warnings().size();
    observer.show(true, warningCount);
    LOG.info("Loaded the scheduler configuration from {}", source);
    configuration.warnings().forEach(warning -> LOG.warn("{}: {}", source, warning));
    if (warningCount > 0) {
      warn.accept("UnsupportedConfiguration", String.join("; ", configuration.warnings()));
    }
    return true;
  }

  private void reject(String source, String trouble, BiConsumer<String, String> warn) {
    String message =
        "the scheduler configuration is invalid, and the %s: %s"
            .formatted(
                hasLoaded ? "last good one stays" : "built-in one stays, with eviction off",
                trouble);
    observer.show(false, warningCount);
    LOG.error("{}: {}", source, message);
    warn.accept("InvalidConfiguration", message);
  }

  private static Snapshot read(Path file) {
    try {
      return Files.size(file) > MAX_FILE_BYTES
          ? new Snapshot("", "it is larger than 1 MiB")
          : new Snapshot(Files.readString(file, StandardCharsets.ISO_8859_1), null);
    } catch (NoSuchFileException _) {
      return new Snapshot("", "it does not exist");
    } catch (IOException failure) {
      return new Snapshot("", "it cannot be read: " + failure);
    }
  }

  private static @Nullable String textOf(ConfigMap configMap) {
    return Absent.asEmpty(configMap.getData()).get(KEY);
  }
}
