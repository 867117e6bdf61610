package io.merapi.colocation;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.colocation.config.Kind;
import java.util.Map;

/** What the agent asks of the API server. Each call may throw a client's exception. */
interface Cluster {
  /** Writes nothing if the node already says so. Whatever of ours is not given is removed. */
  void publish(Node node, Map<Kind, Long> offer, Map<String, String> annotations);

  /** Through the Eviction API, so that a disruption budget can refuse. */
  void evict(Pod pod);

  void warn(HasMetadata object, String reason, String message);
}
