package io.merapi.dra;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.api.vgpu.GpuMode;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.dra.offer.Features;
import io.merapi.dra.offer.Offer;
import io.merapi.dra.offer.Pool;
import io.merapi.gpu.node.GpuNode;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the API server what has changed, and follows its feature gates. */
final class Reporter {
  private static final Logger LOG = LoggerFactory.getLogger(Reporter.class);
  private static final Duration BETWEEN_PROBES = Duration.ofMinutes(5);
  // The chart lets this daemon write only those that begin with merapi.io/gpu-.
  private static final List<String> ANNOTATIONS =
      List.of(VgpuNames.FAULTS, VgpuNames.PROBLEM, VgpuNames.FALLBACK);

  private final GpuNode node;
  private final Pool pool;
  private volatile @Nullable Features features;
  private volatile @Nullable Offer published;
  private Instant lastProbe = Instant.MIN;
  private boolean ended;

  Reporter(GpuNode node) {
    this.node = node;
    pool = new Pool(node.client());
  }

  /** Empty until {@link #begin} has succeeded. */
  Optional<Features> features() {
    return Optional.ofNullable(features);
  }

  /** Whether the slices may have this card. That is unknown until a write has succeeded. */
  boolean mayList(String uuid) {
    Offer offer = published;
    return offer == null || offer.cards().stream().anyMatch(card -> card.gpu().uuid().equals(uuid));
  }

  void begin() {
    attempt(this::probe, Metadata.annotations(node.node()));
  }

  /**
   * The driver's last act. A node's next daemon may offer the cards at once, and the kubelet would
   * leave our slices for another 30 seconds. Over an upgrade they stay.
   */
  synchronized void end() {
    ended = true;
    if (!GpuMode.DRA.equals(Metadata.labels(node.node()).get(GpuMode.LABEL))) {
      try {
        pool.withdraw(node.node());
      } catch (RuntimeException failure) {
        LOG.warn("Cannot withdraw the slices: {}", Failures.describe(failure));
      }
    }
  }

  synchronized void report(Report report) {
    if (ended) {
      return;
    }
    Map<String, String> annotations = new HashMap<>(report.survey().annotations());
    List<String> fallbacks = report.uses().fallbacks(report.survey().cards());
    if (!fallbacks.isEmpty()) {
      annotations.put(VgpuNames.FALLBACK, String.join("; ", fallbacks));
    }
    attempt(() -> publish(report), annotations);
  }

  /** The node says why, if its slices cannot be written. A conflict is over at the next try. */
  private void attempt(Runnable writing, Map<String, String> usual) {
    Map<String, String> annotations = new HashMap<>(usual);
    try {
      writing.run();
    } catch (RuntimeException failure) {
      if (!Failures.isConflict(failure)) {
        annotations.put(
            VgpuNames.PROBLEM,
            "cannot publish ResourceSlices of resource.k8s.io/v1: " + Failures.describe(failure));
      }
      throw failure;
    } finally {
      annotate(annotations);
    }
  }

  /**
   * The gates are read before each write that they matter to: without its counters, a slice would
   * offer instances that overlap.
   */
  private void publish(Report report) {
    boolean shown = pool.shows(report.offer(), node.slices());
    boolean due = !shown || lastProbe.plus(BETWEEN_PROBES).isBefore(Instant.now());
    if (due && report.uses().dependOnGates(report.survey().cards())) {
      probe();
    }
    Offer before = published;
    if (!shown) {
      published = null;
      if (!report.offer().features().equals(features)) {
        return;
      }
      pool.publish(report.offer(), node.node());
    }
    published = report.offer();
    if (!report.offer().equals(before)) {
      node.wake(); // A switch of MIG mode may be waiting for this.
    }
  }

  private void probe() {
    Features found = pool.probe(node.node());
    lastProbe = Instant.now();
    if (!found.equals(features)) {
      LOG.info("The API server has {}", found);
      features = found;
      node.wake();
    }
  }

  private void annotate(Map<String, String> wanted) {
    MergePatch<Node> patch = MergePatch.of(node.node()).annotate(ANNOTATIONS, wanted);
    if (!patch.isEmpty()) {
      patch.applyToStatus(node.client());
    }
  }
}
