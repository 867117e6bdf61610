package io.merapi.server.load;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.engine.protocol.Event;
import io.merapi.kube.Watch;
import io.merapi.translate.configuration.MetricsSource;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the engine the nodes' load, from whichever source the configuration names at the time. */
public final class LoadFeed {
  private static final Logger LOG = LoggerFactory.getLogger(LoadFeed.class);
  private static final Duration PATIENCE_AT_START = Duration.ofSeconds(3);

  private final CountDownLatch firstPoll = new CountDownLatch(1);
  private final KubernetesClient client;
  private final Watch<Node> nodes;
  private final Consumer<Event> engine;
  private final BiConsumer<String, String> warn;
  private final AtomicInteger unmeasured = new AtomicInteger();
  private final Counter failures;
  private @Nullable MetricsSource settings;
  private @Nullable Thread poller;
  private boolean isStarted;

  /** Takes a way to warn the operator, with a reason and a message. */
  public LoadFeed(
      KubernetesClient client,
      Watch<Node> nodes,
      Consumer<Event> engine,
      BiConsumer<String, String> warn,
      MeterRegistry metrics) {
    this.client = client;
    this.nodes = nodes;
    this.engine = engine;
    this.warn = warn;
    Gauge.builder("merapi_unmeasured_nodes", unmeasured::get)
        .description("Nodes whose load is wanted and not known, so that requests stand in for it")
        .register(metrics);
    failures =
        Counter.builder("merapi_load_source_failures")
            .description("Failures to read the nodes' load")
            .register(metrics);
  }

  public synchronized void configure(@Nullable MetricsSource next) {
    if (!Objects.equals(next, settings)) {
      settings = next;
      restart();
    }
  }

  /**
   * Call once the nodes are known, and before the first round. It waits a little for the first
   * figures, or a new leader would give the hot nodes all the pods that wait for them to cool.
   */
  public void start() {
    synchronized (this) {
      isStarted = true;
      restart();
      if (poller == null) {
        return;
      }
    }
    try {
      var _ = firstPoll.await(PATIENCE_AT_START.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void restart() {
    if (poller != null) {
      poller.interrupt();
    }
    MetricsSource current = settings;
    if (current == null) {
      poller = null;
      unmeasured.set(0);
      engine.accept(new Event.SetLoads(Map.of()));
    } else if (isStarted) {
      poller = Thread.ofVirtual().name("loads").start(() -> poll(current));
    }
  }

  private void poll(MetricsSource current) {
    try (Endpoint endpoint = new Endpoint(current, Endpoint.TIMEOUT)) {
      LoadPoller loads =
          new LoadPoller(current, sourceOf(current, endpoint), InstantSource.system());
      String lastTrouble = null;
      while (true) {
        LoadPoller.Outcome outcome =
            loads.poll(nodes.list().stream().map(node -> node.getMetadata().getName()).toList());
        publish(outcome, lastTrouble);
        lastTrouble = outcome.trouble();
        Thread.sleep(current.interval());
      }
    } catch (InterruptedException _) {
      // The configuration has changed.
    }
  }

  /** Under the lock, so that a poller which has been replaced never has the last word. */
  private synchronized void publish(LoadPoller.Outcome outcome, @Nullable String lastTrouble)
      throws InterruptedException {
    if (!Thread.currentThread().equals(poller)) {
      throw new InterruptedException();
    }
    engine.accept(new Event.SetLoads(outcome.loads()));
    firstPoll.countDown();
    unmeasured.set(outcome.unmeasured());
    failures.increment(outcome.hasFailed() ? 1 : 0);
    String trouble = outcome.trouble();
    if (trouble == null && lastTrouble != null) {
      LOG.info("The load of every node is known again");
    } else if (trouble != null && !trouble.equals(lastTrouble)) {
      LOG.warn("Scheduling goes on, but {}", trouble);
      warn.accept("LoadUnknown", trouble);
    }
  }

  private Source sourceOf(MetricsSource current, Endpoint endpoint) {
    return switch (current.type()) {
      case PROMETHEUS -> new Prometheus(endpoint, current.window());
      case PROMETHEUS_ADAPTOR -> new CustomMetrics(Aggregated.of(client));
      case METRICS_SERVER -> new MetricsServer(Aggregated.of(client), nodes::get, current.window());
      case ELASTICSEARCH -> new Elasticsearch(endpoint, current);
    };
  }
}
