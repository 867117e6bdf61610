package io.merapi.translate;

import io.fabric8.kubernetes.api.model.ContainerImage;
import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.schema.Absent;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What makes a node better or worse, without keeping any pod off it. */
final class NodeTraits {
  /** The labels that providers put on nodes that they may take back, with values in lower case. */
  private static final Map<String, Set<String>> SPOT_LABELS =
      Map.of(
          "karpenter.sh/capacity-type", Set.of("spot"),
          "eks.amazonaws.com/capacityType", Set.of("spot"),
          "cloud.google.com/gke-spot", Set.of("true"),
          "cloud.google.com/gke-preemptible", Set.of("true"),
          "cloud.google.com/gke-provisioning", Set.of("spot", "preemptible"),
          "kubernetes.azure.com/priority", Set.of("spot"),
          "kubernetes.azure.com/scalesetpriority", Set.of("spot"));

  private NodeTraits() {}

  /** Our own label has the last word, either way. */
  static boolean isSpot(Node node) {
    Map<String, String> labels = Metadata.labels(node);
    if (labels.containsKey(Names.SPOT)) {
      return Boolean.parseBoolean(labels.get(Names.SPOT));
    }
    return SPOT_LABELS.entrySet().stream()
        .anyMatch(it ->
            it.getValue().contains(labels.getOrDefault(it.getKey(), "").toLowerCase(Locale.ROOT)));
  }

  static Map<String, Long> imagesOf(Node node) {
    Map<String, Long> sizes = new HashMap<>();
    for (ContainerImage image :
        Absent.asEmpty(node.getStatus() == null ? null : node.getStatus().getImages())) {
      if (image.getSizeBytes() != null) {
        Absent.asEmpty(image.getNames()).forEach(name -> sizes.put(name, image.getSizeBytes()));
      }
    }
    return sizes;
  }
}
