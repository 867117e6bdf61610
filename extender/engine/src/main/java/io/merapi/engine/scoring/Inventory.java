package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Nodes;
import io.merapi.engine.spec.NodeSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** Facts about all the nodes, kept until one changes. They show which criteria can be skipped. */
final class Inventory {
  /** Kubernetes' bounds: less than the first is not worth a thought, and more is no better. */
  private static final double LEAST_IMAGE_BYTES = 23 << 20;

  private static final double MOST_BYTES_PER_IMAGE = 1000 << 20;

  private final Nodes nodes;
  private final Map<String, Long> holdersOfImage = new HashMap<>();
  private boolean hasSpotNodes;
  private boolean hasSoftTaints;
  private long version = -1;

  Inventory(Nodes nodes) {
    this.nodes = nodes;
  }

  static NodeSpec specOf(Node node) {
    return Objects.requireNonNull(node.spec());
  }

  boolean hasSpotNodes() {
    refresh();
    return hasSpotNodes;
  }

  boolean hasSoftTaints() {
    refresh();
    return hasSoftTaints;
  }

  boolean hasAnyOf(List<String> images) {
    return images.stream().anyMatch(image -> holdersOf(image) > 0);
  }

  /** From 0 to 1. An image that few nodes have counts little, or those few would get every pod. */
  double localityOf(List<String> images, Node node) {
    double bytes = 0;
    for (String image : images) {
      double size = specOf(node).images().getOrDefault(image, 0L);
      bytes += size * holdersOf(image) / nodes.all().size();
    }
    double most = MOST_BYTES_PER_IMAGE * images.size();
    return Math.clamp((bytes - LEAST_IMAGE_BYTES) / (most - LEAST_IMAGE_BYTES), 0, 1);
  }

  private long holdersOf(String image) {
    refresh();
    return holdersOfImage.computeIfAbsent(
        image, _ -> count(spec -> spec.images().containsKey(image)));
  }

  private void refresh() {
    if (version != nodes.version()) {
      version = nodes.version();
      holdersOfImage.clear();
      hasSpotNodes = count(spec -> spec.drawbacks().spot()) > 0;
      hasSoftTaints = count(spec -> !spec.drawbacks().softTaints().isEmpty()) > 0;
    }
  }

  private long count(Predicate<NodeSpec> test) {
    return nodes.all().stream().map(Inventory::specOf).filter(test).count();
  }
}
