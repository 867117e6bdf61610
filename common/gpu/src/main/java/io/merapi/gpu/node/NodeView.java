package io.merapi.gpu.node;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.gpu.driver.NvidiaDraDriver;
import io.merapi.kube.StartupException;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the API server says of one node. */
final class NodeView {
  private static final Logger LOG = LoggerFactory.getLogger(NodeView.class);

  private final KubernetesClient client;
  private final String name;
  private final Watch<Node> nodes;
  private final Watch<Pod> pods;
  private final Watch<ResourceSlice> slices;
  private volatile Node lastSeen;

  NodeView(KubernetesClient client, String name, Runnable onChange) {
    this.client = client;
    this.name = name;
    Watches watches = new Watches(client);
    nodes = watches.named(Node.class, name);
    pods = watches.livePodsOn(name, PodTrim::apply);
    nodes.listen((_, _) -> onChange.run());
    pods.listen((before, after) -> {
      if (before == null || after == null) {
        onChange.run();
      }
    });
    watches.start();
    lastSeen =
        nodes.get(name).orElseThrow(() -> new StartupException("the cluster has no node " + name));

    Watches optional = new Watches(client);
    slices =
        optional.slicesOn(
            name,
            slice -> {
              slice.getSpec().setDevices(List.of());
              slice.getSpec().setSharedCounters(List.of());
            });
    slices.listen((_, _) -> onChange.run());
    try {
      optional.start();
    } catch (StartupException refusal) {
      optional.close();
      LOG.info(
          "NVIDIA's DRA driver is noticed only by the claims that it has prepared: {}",
          refusal.getMessage());
    }
  }

  KubernetesClient client() {
    return client;
  }

  /** As last seen: while the Node is deleted, its containers still run and restart. */
  Node node() {
    nodes.get(name).ifPresent(current -> lastSeen = current);
    return lastSeen;
  }

  boolean exists() {
    return nodes.get(name).isPresent();
  }

  Watch<Pod> livePods() {
    return pods;
  }

  List<ResourceSlice> slices() {
    return slices.list();
  }

  boolean hasNvidiaSlices() {
    return slices().stream()
        .anyMatch(slice -> NvidiaDraDriver.NAME.equals(slice.getSpec().getDriver()));
  }
}
