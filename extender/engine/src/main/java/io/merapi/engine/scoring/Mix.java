package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The requests for GPUs that have been common of late. It is drawn up anew only now and then, since
 * that outdates every score.
 */
public final class Mix {
  private static final int MOST_KINDS = 64;
  private static final int LONGEST_SPELL = 2_048;

  /** The count of a kind halves after so many pods. */
  private static final double HALF_LIFE = 8_192;

  /** The rarest are forgotten beyond this. */
  private static final int MOST_REMEMBERED = 1_024;

  /** In GPUs. A few requests for next to nothing must not outweigh all others. */
  private static final double SMALLEST_SIZE = 0.1;

  /** Weights add up to 1. */
  record Kind(Appetite appetite, double weight) {}

  private final Cluster cluster;
  private Map<Appetite, Double> counts = new LinkedHashMap<>();
  private List<Kind> kinds = List.of();
  private Set<NodeRule> rules = Set.of();
  private int spell = 1;
  private int seenInThisSpell;

  public Mix(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Call once for each pod. */
  public void note(Pod pod) {
    Appetite appetite = Appetite.of(pod, cluster.resources());
    if (appetite != null) {
      counts.merge(appetite, 1.0, Double::sum);
      if (++seenInThisSpell == spell) {
        drawUp();
        seenInThisSpell = 0;
        spell = Math.min(2 * spell, LONGEST_SPELL);
      }
    }
  }

  /** The same list, until it is drawn up anew. */
  List<Kind> kinds() {
    return kinds;
  }

  private void drawUp() {
    List<Map.Entry<Appetite, Double>> commonestFirst =
        counts.entrySet().stream()
            .sorted(Map.Entry.<Appetite, Double>comparingByValue().reversed())
            .limit(MOST_REMEMBERED)
            .toList();
    kinds = weigh(commonestFirst.subList(0, Math.min(MOST_KINDS, commonestFirst.size())));
    double fading = Math.pow(0.5, spell / HALF_LIFE);
    counts = new LinkedHashMap<>();
    commonestFirst.forEach(entry -> counts.put(entry.getKey(), entry.getValue() * fading));
    tellNodesApart();
  }

  /** The last room in a cluster goes to small requests, so each counts in inverse to its size. */
  private List<Kind> weigh(List<Map.Entry<Appetite, Double>> counted) {
    List<Kind> raw =
        counted.stream()
            .map(entry ->
                new Kind(
                    entry.getKey(),
                    entry.getValue()
                        / Math.max(SMALLEST_SIZE, entry.getKey().size(cluster.nodes().all()))))
            .toList();
    double total = raw.stream().mapToDouble(Kind::weight).sum();
    return raw.stream().map(kind -> new Kind(kind.appetite(), kind.weight() / total)).toList();
  }

  /** Nodes score alike only if the same kinds may use them. */
  private void tellNodesApart() {
    List<NodeRule> next =
        kinds.stream().map(kind -> kind.appetite().nodeRule()).distinct().toList();
    if (!rules.equals(Set.copyOf(next))) {
      rules = Set.copyOf(next);
      cluster.nodes().classes().distinguishBy(node -> passedBy(node, next));
    }
  }

  private static BitSet passedBy(NodeSpec node, List<NodeRule> rules) {
    BitSet passed = new BitSet(0);
    for (int index = 0; index < rules.size(); index++) {
      passed.set(index, rules.get(index).objection(node) == null);
    }
    return passed;
  }
}
