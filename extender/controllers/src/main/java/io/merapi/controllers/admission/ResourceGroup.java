package io.merapi.controllers.admission;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Toleration;
import io.merapi.api.Metadata;
import io.merapi.api.schema.Absent;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Sends the pods of some namespaces, or with some annotations, to a scheduler and to certain nodes.
 *
 * @param annotations a member has at least one of these
 * @param schedulerName empty to keep the pod's
 */
record ResourceGroup(
    Set<String> namespaces,
    List<Map.Entry<String, String>> annotations,
    String schedulerName,
    Map<String, String> nodeSelector,
    @Nullable JsonNode affinity,
    List<Toleration> tolerations) {
  boolean has(String namespace, Pod pod) {
    return namespaces.contains(namespace)
        || annotations.stream().anyMatch(Metadata.annotations(pod).entrySet()::contains);
  }

  /** A pod's own affinity stays. Applying a group twice adds nothing. */
  void apply(PodSpec spec, Patch patch) {
    if (!schedulerName.isEmpty()) {
      patch.set("/spec/schedulerName", schedulerName);
    }
    if (!nodeSelector.isEmpty()) {
      Map<String, String> merged = new TreeMap<>(Absent.asEmpty(spec.getNodeSelector()));
      merged.putAll(nodeSelector);
      patch.set("/spec/nodeSelector", merged);
    }
    patch.fill("/spec/affinity", affinity);
    if (!tolerations.isEmpty()) {
      patch.set(
          "/spec/tolerations",
          Stream.concat(Absent.asEmpty(spec.getTolerations()).stream(), tolerations.stream())
              .distinct()
              .toList());
    }
  }
}
