package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.device.CardRoom;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.NodeSpec;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Prefers the node where a pod adds least to the GPUs that are free and yet of no use to the {@link
 * Mix}. For each kind of request, those are what would be left over if the node were filled with
 * its pods.
 */
final class Stranding {
  /**
   * What a share leaves of a card may serve other shares, so a card that could take one counts for
   * this much in any case. That is the measure of Weng et al.'s fragmentation gradient descent.
   */
  private static final double WEIGHT_OF_REACH = 2.0 / 3;

  /** Of the score's span, which ever more GPUs come ever closer to. */
  private static final double MOST_EITHER_WAY = 0.5;

  /** In GPUs: what breaking into an idle node costs, whether or not anyone has yet wanted one. */
  private static final double COST_OF_OPENING = 0.05;

  /** Packing settles what comes within a hundredth of a GPU. */
  private static final double WEIGHT_OF_PACKING = 0.005;

  private static final int MOST_ASKERS = 512;

  /** What is known of one node, for as long as nothing on it changes. */
  private static final class Memo {
    final long specStamp;
    final List<Mix.Kind> welcome;
    long stamp = -1;
    Leftover now = new Leftover(0, 0);
    double[] addedByAsker = new double[0];

    Memo(NodeSpec spec, long specStamp, List<Mix.Kind> kinds) {
      this.specStamp = specStamp;
      welcome = kinds.stream().filter(kind -> mayUse(kind.appetite(), spec)).toList();
    }

    private static boolean mayUse(Appetite appetite, NodeSpec spec) {
      return appetite.nodeRule().objection(spec) == null
          && (appetite.ask() == null
              || spec.cards().cards().stream().anyMatch(appetite.cardRule()::allows));
    }
  }

  /** In GPUs. */
  private record Leftover(double free, double stranded) {}

  private record Asker(Amounts request, CardWish wish) {}

  private final Cluster cluster;
  private final Mix mix;
  private List<Mix.Kind> kinds = List.of();
  private Map<Asker, Integer> askers = new HashMap<>();
  private Map<Node, Memo> memos = new HashMap<>();

  Stranding(Cluster cluster, Mix mix) {
    this.cluster = cluster;
    this.mix = mix;
  }

  /** For pods like this one. It is the packing alone until a request for GPUs has been seen. */
  NodeScore over(NodeScore packing, Pod pod) {
    if (mix.kinds().isEmpty()) {
      return packing;
    }
    forgetWhatIsOutdated();
    int asker =
        askers.computeIfAbsent(new Asker(pod.request(), pod.cardWish()), _ -> askers.size());
    Map<Node, Memo> known = memos;
    return (request, node) -> {
      double packed = packing.of(request, node);
      double added = addedBy(pod, asker, node, known);
      // Below zero, a pod that needs no device is beside an idle one, and that keeps its weight.
      return (packed < 0 ? -1 : 0)
          + WEIGHT_OF_PACKING * packed
          - MOST_EITHER_WAY * added / Math.sqrt(1 + added * added);
    };
  }

  private void forgetWhatIsOutdated() {
    if (!kinds.equals(mix.kinds())
        || askers.size() >= MOST_ASKERS
        || memos.size() > 2 * cluster.nodes().all().size()) {
      kinds = mix.kinds();
      askers = new HashMap<>();
      memos = new HashMap<>();
    }
  }

  private double addedBy(Pod pod, int asker, Node node, Map<Node, Memo> known) {
    Memo memo = memoOf(node, known);
    if (asker >= memo.addedByAsker.length) {
      int length = memo.addedByAsker.length;
      memo.addedByAsker = Arrays.copyOf(memo.addedByAsker, asker + 1 + length / 2);
      Arrays.fill(memo.addedByAsker, length, memo.addedByAsker.length, Double.NaN);
    }
    if (Double.isNaN(memo.addedByAsker[asker])) {
      Grant grant =
          pod.cardWish().isEmpty()
              ? Grant.NONE
              : Spot.on(node, pod, pod.shape().cardOrder()).grant();
      Leftover after = leftOn(node, pod.shape().requestWith(grant), grant, memo.welcome);
      boolean opens =
          memo.now.free() == gpusOf(node) && after.free() > 0 && after.free() < memo.now.free();
      memo.addedByAsker[asker] =
          after.stranded() - memo.now.stranded() + (opens ? COST_OF_OPENING : 0);
    }
    return memo.addedByAsker[asker];
  }

  private Memo memoOf(Node node, Map<Node, Memo> known) {
    NodeSpec spec = Objects.requireNonNull(node.spec());
    Memo memo = known.get(node);
    if (memo == null || memo.specStamp != node.specStamp()) {
      memo = new Memo(spec, node.specStamp(), kinds);
      known.put(node, memo);
    }
    if (memo.stamp != node.stamp()) {
      memo.stamp = node.stamp();
      memo.now = leftOn(node, Amounts.NONE, Grant.NONE, memo.welcome);
      Arrays.fill(memo.addedByAsker, Double.NaN);
    }
    return memo;
  }

  /** Once these amounts and shares have been taken too. */
  private Leftover leftOn(Node node, Amounts taken, Grant grant, List<Mix.Kind> welcome) {
    long[] free = new long[node.allocatable().size()];
    CardRoom cards = node.cards().spec().cards().isEmpty() ? null : node.cards().roomBeside(grant);
    double gpus = cards == null ? 0 : cards.free();
    for (int resource = 0; resource < free.length; resource++) {
      free[resource] = Math.max(0, node.free(resource) - taken.get(resource));
      gpus += cluster.resources().isGpu(resource) ? (double) free[resource] : 0;
    }
    double usable = 0;
    for (Mix.Kind kind : gpus == 0 ? List.<Mix.Kind>of() : welcome) {
      usable += kind.weight() * usableBy(kind.appetite(), free, cards);
    }
    return new Leftover(gpus, gpus - usable);
  }

  private double gpusOf(Node node) {
    long gpus = node.cards().spec().cards().size();
    for (int resource = 0; resource < node.allocatable().size(); resource++) {
      gpus += cluster.resources().isGpu(resource) ? node.allocatable().get(resource) : 0;
    }
    return (double) gpus;
  }

  private static double usableBy(Appetite appetite, long[] free, @Nullable CardRoom cards) {
    long copies = appetite.request().wholeCopiesIn(free);
    CardWish.Ask ask = appetite.ask();
    if (copies == 0 || ask == null) {
      return copies == 0 ? 0 : (double) copies * appetite.request().get(appetite.gpuResource());
    }
    CardRoom.Offer offer = Objects.requireNonNull(cards).offerTo(ask);
    double filled =
        Math.min(copies, offer.places() / ask.cards()) * ask.cards() * offer.eachShare();
    return filled == 0 || offer.eachShare() == 1
        ? filled
        : WEIGHT_OF_REACH * offer.reachable() + (1 - WEIGHT_OF_REACH) * filled;
  }
}
