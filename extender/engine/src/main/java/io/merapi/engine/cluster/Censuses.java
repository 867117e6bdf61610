package io.merapi.engine.cluster;

import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.PodTerm;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a census for each pod term in use, and tells each pod which of them select it. */
final class Censuses {
  /** Stands for every namespace in the index; no namespace has this name. */
  private static final String EVERYWHERE = "*";

  private final Nodes nodes;
  private final Map<Census.Key, Census> byKey = new HashMap<>();
  private final SetMap<String, Census> byNamespace = new SetMap<>();
  private final SetMap<String, Pod> podsByNamespace = new SetMap<>();

  Censuses(Nodes nodes) {
    this.nodes = nodes;
  }

  Census acquire(PodTerm term, @Nullable NodeRule spreadOver) {
    Census census = byKey.computeIfAbsent(new Census.Key(term, spreadOver), this::open);
    census.countUsers(1);
    return census;
  }

  void release(Census census) {
    if (census.countUsers(-1) == 0) {
      PodTerm term = census.key().term();
      byKey.remove(census.key());
      namespacesOf(term).forEach(namespace -> byNamespace.remove(namespace, census));
      podsInReachOf(term).forEach(pod -> pod.leaveCensus(census));
    }
  }

  /** Call while the pod is on no node. */
  void enrol(Pod pod) {
    String namespace = pod.spec().ref().namespace();
    podsByNamespace.add(namespace, pod);
    for (String reach : List.of(namespace, EVERYWHERE)) {
      for (Census census : byNamespace.get(reach)) {
        if (census.key().term().matches(pod.spec())) {
          pod.joinCensus(census);
        }
      }
    }
  }

  /** Call while the pod is on no node. */
  void withdraw(Pod pod) {
    podsByNamespace.remove(pod.spec().ref().namespace(), pod);
    pod.leaveCensuses();
  }

  private Census open(Census.Key key) {
    Census census = new Census(key, nodes);
    namespacesOf(key.term()).forEach(namespace -> byNamespace.add(namespace, census));
    podsInReachOf(key.term())
        .filter(pod -> key.term().matches(pod.spec()))
        .forEach(pod -> {
          pod.joinCensus(census);
          Node node = pod.node();
          if (node != null) {
            census.countSelected(pod, node, 1);
          }
        });
    return census;
  }

  Stream<Pod> podsInReachOf(PodTerm term) {
    Set<String> namespaces = term.namespaces();
    return (namespaces == null ? podsByNamespace.keys() : namespaces)
        .stream().flatMap(namespace -> podsByNamespace.get(namespace).stream());
  }

  private static Set<String> namespacesOf(PodTerm term) {
    return Objects.requireNonNullElse(term.namespaces(), Set.of(EVERYWHERE));
  }
}
