package io.merapi.engine.placement;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Nodes;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.SetMap;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.scoring.DomainLoads;
import io.merapi.engine.scoring.Merit;
import io.merapi.engine.scoring.NodeContest;
import io.merapi.engine.scoring.Scorecard;
import io.merapi.engine.spec.TaskTopology;
import io.merapi.engine.topology.Domain;
import io.merapi.engine.topology.Tree;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Applies one gang's preferences. It only reorders the domains to try and improves on a placement
 * that has been found without them, so no preference can keep a gang waiting.
 */
final class Chooser {
  /**
   * Like pods that choose among the same nodes.
   *
   * @param home the domain whose own nodes they keep to, or null for the whole cluster
   */
  private record Party(Collection<Pod> pods, Scorecard scorecard, @Nullable Domain home) {}

  private final Nodes nodes;
  private final Tree tree;
  private final Gang gang;
  private final TaskTopology tasks;
  private final DomainLoads loads;
  private final Function<Pod, Scorecard> scorecards;

  Chooser(
      Nodes nodes,
      Tree tree,
      Gang gang,
      TaskTopology tasks,
      DomainLoads loads,
      Function<Pod, Scorecard> scorecards) {
    this.nodes = nodes;
    this.tree = tree;
    this.gang = gang;
    this.tasks = tasks;
    this.loads = loads;
    this.scorecards = scorecards;
  }

  /** Puts first the domain whose best nodes suit the batches best, by what those nodes are. */
  Comparator<Domain> byAppeal(List<Domain> domains, List<Batch> batches) {
    Map<Domain, Merit> appeal = new HashMap<>();
    for (Batch batch : batches) {
      Scorecard scorecard = scorecardFor(batch);
      if (domains.size() > 1 && scorecard.hasLastingPreferences()) {
        Map<Node, Merit> merits =
            scorecard.lastingMeritsOf(
                domains.stream().flatMap(domain -> domain.nodes().stream()).toList());
        for (Domain domain : domains) {
          appeal.merge(domain, appealOf(domain, batch, merits), (sum, more) -> sum.plus(more, 1));
        }
      }
    }
    return Comparator.<Domain, Merit>comparing(domain -> appeal.getOrDefault(domain, Merit.NONE))
        .reversed();
  }

  /** The fullest first, if the configuration says by which resources. */
  Comparator<Domain> byFullness(Amounts demand) {
    return Comparator.comparingDouble(
        domain -> loads.hasWeights() ? -loads.fullnessOf(domain, demand) : 0);
  }

  /** Whether the nodes of one domain could suit the batches better than those of another. */
  boolean tellsDomainsApart(List<Batch> batches) {
    return batches.stream().anyMatch(batch -> scorecardFor(batch).hasLastingPreferences());
  }

  /** Moves the batches, which are all that the trial has placed since the mark, to better nodes. */
  void improve(Trial trial, int mark, List<Batch> batches) {
    List<Pod> placed = trial.placedSince(mark);
    if (batches.stream().allMatch(batch -> scorecardFor(batch).isPlainPacking())) {
      return;
    }
    List<Spot> found = Spot.of(placed);
    List<Party> parties = partiesOf(batches, placed);
    trial.undoTo(mark);
    if (parties.stream().allMatch(party -> seat(trial, party))) {
      return;
    }
    restore(trial, mark, found);
    // Required affinity and spread hold only in the order of placing, which moves would upset.
    if (placed.stream().allMatch(pod -> pod.shape().prerequisites().isEmpty())) {
      parties.forEach(party -> reseat(trial, party));
      restore(trial, mark, Spot.of(placed));
    }
  }

  private List<Party> partiesOf(List<Batch> batches, List<Pod> placed) {
    Map<Pod, Integer> turns = new HashMap<>();
    placed.forEach(pod -> turns.put(pod, turns.size()));
    List<Batch> inOrder = new ArrayList<>(batches);
    inOrder.sort(
        Comparator.comparing(Batch::role, tasks.firstToChoose())
            .thenComparing(batch -> turns.getOrDefault(batch.sample(), 0)));
    List<Party> parties = new ArrayList<>();
    for (Batch batch : inOrder) {
      Scorecard scorecard = scorecardFor(batch);
      if (!gang.wantsCloseness(batch.sample())) {
        parties.add(new Party(batch.pods(), scorecard, null));
      } else {
        // Each pod stays in its lowest domain, so the gang is exactly as close as it was.
        SetMap<Domain, Pod> byHome = new SetMap<>();
        batch.pods().forEach(pod -> byHome.add(homeOf(pod), pod));
        byHome.keys().forEach(home -> parties.add(new Party(byHome.get(home), scorecard, home)));
      }
    }
    return parties;
  }

  private boolean seat(Trial trial, Party party) {
    Domain home = party.home();
    NodeContest contest =
        home == null
            ? party.scorecard().contestAmong(nodes, tree)
            : party.scorecard().contestAmong(home.ownNodes());
    return party.pods().stream().allMatch(pod -> contest.seat(pod, trial::place));
  }

  /** Lets one party choose again from the room that the others leave. */
  private void reseat(Trial trial, Party party) {
    int mark = trial.mark();
    party.pods().forEach(trial::lift);
    if (!seat(trial, party)) {
      trial.undoTo(mark);
    }
  }

  private Scorecard scorecardFor(Batch batch) {
    return scorecards.apply(batch.sample());
  }

  private Domain homeOf(Pod pod) {
    return Objects.requireNonNull(tree.lowestAround(List.of(Objects.requireNonNull(pod.node()))));
  }

  private static Merit appealOf(Domain domain, Batch batch, Map<Node, Merit> merits) {
    List<Node> bestFirst =
        domain.nodes().stream()
            .filter(merits::containsKey)
            .sorted(Comparator.comparing(node -> merits.getOrDefault(node, Merit.NONE)))
            .toList()
            .reversed();
    Merit appeal = Merit.NONE;
    long left = batch.size();
    for (Node node : bestFirst) {
      long taken = Math.min(left, Room.in(List.of(node), batch.sample()));
      appeal = appeal.plus(merits.getOrDefault(node, Merit.NONE), taken);
      left -= taken;
    }
    return appeal;
  }

  /** Leaves the trial with one step for each pod, as its callers expect. */
  private static void restore(Trial trial, int mark, List<Spot> places) {
    trial.undoTo(mark);
    places.forEach(trial::place);
  }
}
