package io.merapi.translate;

import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.merapi.api.Metadata;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The zones and regions that a volume's labels keep it to, as in kube-scheduler's VolumeZone. */
record VolumeZones(Map<String, Set<String>> allowed) implements NodeRule {
  private static final String ZONE = "topology.kubernetes.io/zone";
  private static final String REGION = "topology.kubernetes.io/region";

  /** Each label, with the one that stands in for it on a node. */
  private static final Map<String, String> LABELS =
      Map.ofEntries(
          Map.entry(ZONE, ZONE),
          Map.entry(REGION, REGION),
          Map.entry("failure-domain.beta.kubernetes.io/zone", ZONE),
          Map.entry("failure-domain.beta.kubernetes.io/region", REGION));

  static NodeRule of(PersistentVolume volume) {
    Map<String, Set<String>> allowed = new HashMap<>();
    Metadata.labels(volume)
        .forEach((label, value) -> {
          List<String> places = Stream.of(value.split("__", -1)).map(String::strip).toList();
          if (LABELS.containsKey(label) && !places.contains("")) {
            allowed.put(label, Set.copyOf(places));
          }
        });
    return allowed.isEmpty() ? ANY_NODE : new VolumeZones(Map.copyOf(allowed));
  }

  @Override
  public @Nullable String objection(NodeSpec node) {
    Map<String, String> labels = node.labels();
    // A cluster of one zone need not label its nodes.
    if (LABELS.keySet().stream().noneMatch(labels::containsKey)) {
      return null;
    }
    for (Map.Entry<String, Set<String>> rule : allowed.entrySet()) {
      String label = labels.containsKey(rule.getKey()) ? rule.getKey() : LABELS.get(rule.getKey());
      if (!rule.getValue().contains(labels.getOrDefault(label, ""))) {
        return "a zone or region other than that of its volume";
      }
    }
    return null;
  }
}
