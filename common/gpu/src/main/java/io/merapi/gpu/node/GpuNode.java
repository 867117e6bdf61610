package io.merapi.gpu.node;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Metadata;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.CardFaults;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.gpu.driver.DriverLibrary;
import io.merapi.gpu.driver.GpuOperator;
import io.merapi.gpu.health.GpuWatch;
import io.merapi.gpu.health.Gpus;
import io.merapi.gpu.host.MissingException;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Watch;
import io.merapi.kubelet.PodResources;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The node whose cards a daemon has taken, and all that a {@link Role} needs of it. */
public final class GpuNode {
  // A kubelet that restarts is back sooner, and that is not worth a write.
  private static final Duration KUBELET_PATIENCE = Duration.ofSeconds(30);

  private final NodeOptions options;
  private final NodeView view;
  private final EventRecorder events;
  private final Runnable wake;
  private final PodResources kubelet;
  private final Gpus gpus;
  private final NodeSurveyor surveyor;
  private @Nullable Instant unregisteredSince;

  GpuNode(NodeOptions options, NodeView view, EventRecorder events, Runnable wake) {
    this.options = options;
    this.view = view;
    this.events = events;
    this.wake = wake;
    kubelet = new PodResources(options.kubeletDirectory);
    gpus =
        GpuWatch.start(
            options.health(() -> driverLibrary(options, view.node())),
            NodeSurvey.published(view.node()).stream().map(Card::uuid).collect(Collectors.toSet()),
            CardFaults.parse(Metadata.annotation(view.node(), VgpuNames.FAULTS).orElse("")),
            wake);
    surveyor =
        new NodeSurveyor(
            gpus,
            options.toolkit(),
            new Ownership(options.mode(), options.cdiDirectory, kubelet, view::hasNvidiaSlices));
  }

  public NodeOptions options() {
    return options;
  }

  public KubernetesClient client() {
    return view.client();
  }

  public EventRecorder events() {
    return events;
  }

  public PodResources kubelet() {
    return kubelet;
  }

  public Gpus gpus() {
    return gpus;
  }

  public NodeSurveyor surveyor() {
    return surveyor;
  }

  /** The Node as last seen, even if it has been deleted since. */
  public Node node() {
    return view.node();
  }

  /** Whether the Node can be written to. */
  public boolean exists() {
    return view.exists();
  }

  /** The pods whose containers run or may yet, as {@link PodTrim} leaves them. */
  public List<Pod> livePods() {
    return view.livePods().list();
  }

  /** The node's ResourceSlices of every driver, without their devices and counters. */
  public List<ResourceSlice> slices() {
    return view.slices();
  }

  public void listenToPods(Watch.Listener<Pod> listener) {
    view.livePods().listen(listener);
  }

  /** Asks for another survey. */
  public void wake() {
    wake.run();
  }

  /** The trouble, once it has outlasted a restart of the kubelet. For the surveying thread. */
  public Optional<String> kubeletProblem(Optional<String> trouble) {
    if (trouble.isEmpty()) {
      unregisteredSince = null;
    } else if (unregisteredSince == null) {
      unregisteredSince = Instant.now();
    } else if (unregisteredSince.plus(KUBELET_PATIENCE).isBefore(Instant.now())) {
      return trouble;
    }
    return Optional.empty();
  }

  /** A daemon that starts during an upgrade must not take hold of the driver for a moment. */
  private static String driverLibrary(NodeOptions options, Node node) {
    GpuOperator.pause(Metadata.labels(node))
        .ifPresent(reason -> {
          throw new MissingException(reason);
        });
    return DriverLibrary.find(options.host(), options.driverRoot).toString();
  }
}
