package io.merapi.discovery.node;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Metadata;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Failures;
import io.merapi.kube.Loop;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import io.merapi.nvml.NvmlException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one annotation of this Node in step with its probe. */
final class Reporter {
  private static final Logger LOG = LoggerFactory.getLogger(Reporter.class);
  private static final Duration STUCK = Duration.ofMinutes(5);

  private final Probe probe;
  private final Duration period;
  private final KubernetesClient client;
  private final EventRecorder events;
  private final Loop loop;
  private volatile String failure = "";

  Reporter(Probe probe, Duration period, KubernetesClient client, EventRecorder events) {
    this.probe = probe;
    this.period = period;
    this.client = client;
    this.events = events;
    loop = new Loop("publish " + probe.annotation(), period);
  }

  /** Not on a virtual thread, whose carrier a driver that hangs would keep. */
  Thread start(Watch<Node> nodes, String name) {
    nodes.listen((before, after) -> {
      if (after != null
          && (before == null || published(before).isPresent())
          && published(after).isEmpty()) {
        loop.wake();
      }
    });
    return Thread.ofPlatform()
        .daemon()
        .start(() -> loop.run(() -> nodes.get(name).ifPresent(this::report)));
  }

  boolean isAlive() {
    return loop.sinceLastTurn().compareTo(period.plus(STUCK)) < 0;
  }

  /** A line of {@code /metrics}. */
  String metric() {
    return "merapi_discovery_probe_healthy{annotation=\"%s\"} %d\n"
        .formatted(probe.annotation(), failure.isEmpty() ? 1 : 0);
  }

  private void report(Node node) {
    String value;
    try {
      value = probe.look(node);
      failure = "";
    } catch (IOException | NvmlException problem) {
      complain(
          node, "%s stays as it is: %s".formatted(probe.annotation(), Failures.describe(problem)));
      return;
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return;
    }
    if (!value.equals(published(node).orElse(""))) {
      // Through the status, which cannot change a Node's spec.
      MergePatch.of(node)
          .set(value.isEmpty() ? null : value, "metadata", "annotations", probe.annotation())
          .applyToStatus(client);
      LOG.info("{} is now {}", probe.annotation(), value.isEmpty() ? "absent" : value);
    }
  }

  private void complain(Node node, String message) {
    if (!message.equals(failure)) {
      LOG.warn("{}", message);
      events.warning(node, "DiscoveryFailed", message);
    }
    failure = message;
  }

  private Optional<String> published(Node node) {
    return Metadata.annotation(node, probe.annotation());
  }
}
