package io.merapi.discovery.controller;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.kube.StartupException;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/**
 * The cluster's nodes, with only those labels and annotations that the configuration needs. Whole,
 * a few thousand would fill the heap.
 */
final class Nodes {
  private static final Duration CALM = Duration.ofMillis(500);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private final KubernetesClient client;
  private final Runnable onChange;
  private final AtomicBoolean joined = new AtomicBoolean();
  private final AtomicBoolean changed = new AtomicBoolean();
  private Watches watches;
  private Watch<Node> watch;
  private Set<String> keys;

  /** The keys are those of labels and annotations alike. */
  Nodes(KubernetesClient client, Set<String> keys, Runnable onChange) {
    this.client = client;
    this.onChange = onChange;
    this.keys = keys;
    watches = new Watches(client);
    watch = start(watches, keys);
  }

  /** Lists all nodes anew if they were trimmed for other keys. */
  void keep(Set<String> wanted) {
    if (!wanted.equals(keys)) {
      var next = new Watches(client);
      watch = start(next, wanted);
      watches.close();
      watches = next;
      keys = wanted;
    }
  }

  /**
   * The facts of each node, once they have stopped changing. A command that relabels many nodes is
   * then judged as a whole, and no gang sees the trees in between.
   */
  Map<String, Map<String, String>> facts() throws InterruptedException {
    long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
    while (changed.getAndSet(false) && System.nanoTime() - deadline < 0) {
      Thread.sleep(CALM);
    }
    return watch.list().stream()
        .collect(Collectors.toMap(node -> node.getMetadata().getName(), Metadata::labels));
  }

  /** Whether a node has joined since the last call. */
  boolean takeJoined() {
    return joined.getAndSet(false);
  }

  private Watch<Node> start(Watches owner, Set<String> wanted) {
    Watch<Node> nodes = owner.trimmed(Node.class, node -> trim(node, wanted));
    try {
      owner.start();
    } catch (StartupException failure) {
      owner.close();
      throw failure;
    }
    boolean joinedBefore = joined.get();
    nodes.listen((before, after) -> {
      if (before == null
          || after == null
          || !Metadata.labels(before).equals(Metadata.labels(after))) {
        joined.compareAndSet(false, before == null);
        changed.set(true);
        onChange.run();
      }
    });
    joined.set(joinedBefore);
    return nodes;
  }

  /** What is left of labels and annotations is kept as labels. */
  static void trim(Node node, Set<String> wanted) {
    Map<String, String> facts = new HashMap<>();
    for (String key : wanted) {
      boolean isAnnotation = key.equals(Names.LLDP_NEIGHBOURS) || key.equals(Names.NVLINK_DOMAIN);
      String value = (isAnnotation ? Metadata.annotations(node) : Metadata.labels(node)).get(key);
      if (value != null) {
        facts.put(key, value);
      }
    }
    ObjectMeta metadata = new ObjectMeta();
    metadata.setName(node.getMetadata().getName());
    metadata.setUid(node.getMetadata().getUid());
    metadata.setResourceVersion(node.getMetadata().getResourceVersion());
    metadata.setLabels(Map.copyOf(facts));
    metadata.setAnnotations(Map.of());
    metadata.setAdditionalProperties(Map.of());
    node.setMetadata(metadata);
    node.setSpec(null);
    node.setStatus(null);
    node.setAdditionalProperties(Map.of());
  }
}
