package io.merapi.engine.scoring;

import io.merapi.engine.cluster.FitRule;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Hands out the best node for one like pod after another, scoring again after each. */
public final class NodeContest {
  /** A node, which also stands for those that would score the same. */
  private static final class Entrant {
    private final Iterator<Node> alike;
    private Node node;
    private List<DoubleSupplier> readings = List.of();
    private int groupRank;
    private double tieBreak;
    private Merit merit = Merit.NONE;
    private boolean isOut;

    Entrant(Node node, Iterator<Node> alike) {
      this.node = node;
      this.alike = alike;
    }

    boolean beats(Entrant other) {
      int order = merit.compareTo(other.merit);
      order = order != 0 ? order : Double.compare(tieBreak, other.tieBreak);
      return order != 0 ? order > 0 : node.name().compareTo(other.node.name()) < 0;
    }
  }

  private final Pod sample;
  private final List<Criterion> criteria;
  private final ToIntFunction<Node> groupRank;
  private final ToDoubleFunction<Node> tieBreak;
  private final List<Entrant> entrants = new ArrayList<>();
  private final List<Gauge> gauges;

  /** Whether a node's merit depends on that node alone, and so need be worked out only once. */
  private final boolean areMeritsLasting;

  private List<Entrant> unjudged = new ArrayList<>();

  /** Takes the nodes in sets whose members score alike, and which all have the amounts or none. */
  NodeContest(
      Pod sample,
      List<Criterion> criteria,
      ToIntFunction<Node> groupRank,
      ToDoubleFunction<Node> tieBreak,
      Collection<? extends Collection<Node>> sets) {
    this.sample = sample;
    this.criteria = criteria;
    this.groupRank = groupRank;
    this.tieBreak = tieBreak;
    areMeritsLasting = criteria.stream().allMatch(Criterion::goesByOwnLoadAlone);
    for (Collection<Node> set : sets) {
      Iterator<Node> alike = set.iterator();
      Entrant entrant = new Entrant(alike.next(), alike);
      if (entrant.node.roomFor(sample.request()) > 0
          && (FitRule.mightFit(sample, entrant.node) || advance(entrant))) {
        entrants.add(entrant);
      }
    }
    List<Node> field = entrants.stream().map(entrant -> entrant.node).toList();
    gauges = criteria.stream().map(criterion -> criterion.gauges().apply(field)).toList();
    entrants.forEach(this::measure);
  }

  /** Puts the pod on the best node that it fits, through the caller. False if it fits none. */
  public boolean seat(Pod pod, BiConsumer<Pod, Node> place) {
    Entrant winner = findWinner();
    if (winner == null) {
      return false;
    }
    Node node = winner.node;
    place.accept(pod, node);
    gauges.forEach(gauge -> gauge.notePlaced(pod, node));
    winner.isOut = !advance(winner);
    if (FitRule.mightFit(sample, node)) {
      Entrant loaded = new Entrant(node, Collections.emptyIterator());
      measure(loaded);
      entrants.add(loaded);
    }
    return true;
  }

  /** The merit of each node that stands in the contest. */
  Map<Node, Merit> merits() {
    judge();
    Map<Node, Merit> merits = new HashMap<>();
    entrants.forEach(entrant -> merits.put(entrant.node, entrant.merit));
    return merits;
  }

  private @Nullable Entrant findWinner() {
    judge();
    Entrant winner = null;
    for (Entrant entrant : entrants) {
      if ((winner == null || entrant.beats(winner)) && canTakeOne(entrant)) {
        winner = entrant;
      }
    }
    return winner;
  }

  private boolean canTakeOne(Entrant entrant) {
    while (!FitRule.fits(sample, entrant.node)) {
      // Affinity or spread may let it in later. Such pods have an entrant for each node.
      if (!sample.shape().prerequisites().isEmpty()) {
        return false;
      }
      if (!advance(entrant)) {
        entrant.isOut = true;
        return false;
      }
    }
    return true;
  }

  private void judge() {
    entrants.removeIf(entrant -> entrant.isOut);
    List<Entrant> judged = areMeritsLasting ? unjudged : entrants;
    unjudged = new ArrayList<>();
    double[] points = new double[judged.size()];
    double[] readings = new double[judged.size()];
    for (int index = 0; index < criteria.size(); index++) {
      for (int position = 0; position < readings.length; position++) {
        readings[position] = judged.get(position).readings.get(index).getAsDouble();
      }
      award(criteria.get(index), readings, points);
    }
    for (int position = 0; position < points.length; position++) {
      Entrant entrant = judged.get(position);
      entrant.merit = Merit.of(entrant.groupRank, points[position]);
    }
  }

  private static void award(Criterion criterion, double[] readings, double[] points) {
    double lowest = Double.POSITIVE_INFINITY;
    double highest = Double.NEGATIVE_INFINITY;
    for (double reading : readings) {
      if (Double.isFinite(reading)) {
        lowest = Math.min(lowest, reading);
        highest = Math.max(highest, reading);
      }
    }
    for (int position = 0; position < readings.length; position++) {
      if (Double.isFinite(readings[position])) {
        points[position] +=
            Criterion.POINTS
                * criterion.weight()
                * criterion.scale().fractionOf(readings[position], lowest, highest);
      }
    }
  }

  private void measure(Entrant entrant) {
    unjudged.add(entrant);
    entrant.readings = new ArrayList<>(gauges.size());
    gauges.forEach(gauge -> entrant.readings.add(gauge.attachTo(entrant.node)));
    entrant.groupRank = groupRank.applyAsInt(entrant.node);
    entrant.tieBreak = tieBreak.applyAsDouble(entrant.node);
  }

  /** Moves on to the next like node that might fit, if there is one. */
  private boolean advance(Entrant entrant) {
    while (entrant.alike.hasNext()) {
      entrant.node = entrant.alike.next();
      if (FitRule.mightFit(sample, entrant.node)) {
        return true;
      }
    }
    return false;
  }
}
