package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.spec.Preferences.Company;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/** Preferred pod affinity and anti-affinity: the pod's own, and that of placed pods toward it. */
final class CompanyGauge implements Gauge {
  private final Pod sample;
  private final List<Company> ownWishes;
  private final Neighbourhoods weights;

  CompanyGauge(Cluster cluster, Pod sample) {
    this.sample = sample;
    ownWishes = sample.shape().spec().preferences().company();
    List<Company> othersWishes = cluster.hosts().wishesAbout(sample.spec());
    weights =
        new Neighbourhoods(
            Stream.concat(ownWishes.stream(), othersWishes.stream())
                .map(wish -> wish.term().topologyKey())
                .toList());
    for (Company wish : ownWishes) {
      cluster.podsSelectedBy(wish.term()).forEach(other -> count(wish, other));
    }
    for (Company wish : othersWishes) {
      cluster.hosts().holdersOf(wish).forEach(other -> count(wish, other));
    }
  }

  static boolean mattersTo(Pod pod, Cluster cluster) {
    return !pod.shape().spec().preferences().company().isEmpty()
        || !cluster.hosts().wishesAbout(pod.spec()).isEmpty();
  }

  @Override
  public DoubleSupplier attachTo(Node node) {
    return weights.totalAround(node);
  }

  @Override
  public void notePlaced(Pod pod, Node node) {
    // It has the same wishes as the pods to come, so each can count in both directions.
    for (Company wish : ownWishes) {
      Stream.of(pod, sample)
          .filter(wanted -> wish.term().matches(wanted.spec()))
          .forEach(_ -> count(wish, pod));
    }
  }

  private void count(Company wish, Pod other) {
    Node node = other.node();
    if (node != null) {
      weights.add(wish.term().topologyKey(), node, wish.weight());
    }
  }
}
