package io.merapi.engine.placement;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.SetMap;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.device.CardOrder;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.queue.Overrun;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.queue.Queues;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.scoring.Filters;
import io.merapi.engine.scoring.Mix;
import io.merapi.engine.scoring.NodeScore;
import io.merapi.engine.scoring.Scorecard;
import io.merapi.engine.scoring.Scoring;
import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.SubGroup;
import io.merapi.engine.topology.Domain;
import io.merapi.engine.topology.Topology;
import io.merapi.engine.topology.Tree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds nodes for a gang's members, within its queue's limits and its topology wish. */
public final class Placer {
  private final Cluster cluster;
  private final Topology topology;
  private final Queues queues;
  private final Mix mix;
  private Scoring scoring;
  private Scoring agentScoring;

  public Placer(Cluster cluster, Topology topology, Queues queues) {
    this.queues = queues;
    this.cluster = cluster;
    this.topology = topology;
    mix = new Mix(cluster);
    scoring = new Scoring(cluster, topology, mix, NodeChoice.DEFAULT, List.of());
    agentScoring = scoring;
  }

  /** For the pods that we do not plan. */
  public NodeScore score() {
    return scoring.meanLeaning();
  }

  /** Call once for each pod of ours. */
  public void noteRequest(Pod pod) {
    mix.note(pod);
  }

  public void configure(Policy policy) {
    NodeChoice agentChoice = cluster.nodes().shards().agentChoice();
    scoring = new Scoring(cluster, topology, mix, policy.nodeChoice(), policy.extensions());
    agentScoring =
        agentChoice == null
            ? scoring
            : new Scoring(cluster, topology, mix, agentChoice, policy.extensions());
    cluster
        .nodes()
        .setCardOrder(policy.has(Policy.Feature.SPREAD_CARDS) ? CardOrder.SPREAD : CardOrder.PACK);
    cluster.nodes().setFilter(new Filters(cluster.resources(), policy));
  }

  /**
   * Places just enough of the batches, which must have the members, to meet the quorum. They are
   * placed in the caller's trial, on top of whatever it has already changed.
   */
  public Outcome place(Trial trial, Gang gang, Queue queue, List<Batch> batches, Quorum wanted) {
    int mark = trial.mark();
    Chooser chooser = chooserFor(gang, gang.shortfall().isEmpty());
    Supplier<Outcome> search =
        () -> new Attempt(trial, gang, chooser, queue, batches, wanted).run();
    if (search.get() instanceof Outcome.Missed missed) {
      return missed;
    }
    DeadRails.avoid(
        trial,
        mark,
        gang,
        topology.tree().deadRails(),
        () -> search.get() instanceof Outcome.Placed);
    return new Outcome.Placed(trial.placedSince(mark));
  }

  /** The same with no regard to preferences, which is cheaper and packs into the fewest nodes. */
  public Outcome fit(Trial trial, Gang gang, Queue queue, List<Batch> batches, Quorum wanted) {
    return new Attempt(
            trial, gang, chooserFor(gang, scoring::plainScorecardFor), queue, batches, wanted)
        .run();
  }

  /** Whether some domain that the gang may use has so much free, on all of its nodes together. */
  public boolean hasTotalsFor(Gang gang, Amounts demand) {
    Reach reach = Reach.of(gang, topology.tree());
    return reach.widest().stream().anyMatch(domain -> reach.scopeOf(domain).hasTotalsFor(demand));
  }

  /** Moves one planned member to another node, if that spreads its gang and subgroup no wider. */
  public boolean move(Member member) {
    Reach reach =
        Objects.requireNonNullElseGet(
                reachOf(member.gang(), member.subGroup()),
                () -> Reach.of(member.gang(), topology.tree()))
            .confined();
    List<Batch> batches = Batch.group(List.of(member));
    try (Trial trial = new Trial(cluster)) {
      trial.lift(member.pod());
      int mark = trial.mark();
      Packer packer = packerFor(trial);
      Chooser chooser = chooserFor(member.gang(), member.gang().isWhole());
      BooleanSupplier search =
          () -> {
            boolean fits =
                reach.find(batches, false, chooser, scope -> packer.pack(batches, scope)) != null;
            if (fits) {
              chooser.improve(trial, mark, batches);
            }
            return fits;
          };
      if (!search.getAsBoolean()) {
        return false;
      }
      DeadRails.avoid(trial, mark, member.gang(), topology.tree().deadRails(), search);
      trial.commit();
      return true;
    }
  }

  /**
   * Whether the gang, or the subgroup of one of these members, spans a higher tier than it allows.
   */
  public boolean isSpreadTooWide(Gang gang, List<Member> members) {
    return Reach.of(gang, topology.tree()).isExceeded()
        || members.stream()
            .map(Member::subGroup)
            .distinct()
            .map(subGroup -> reachOf(gang, subGroup))
            .anyMatch(reach -> reach != null && reach.isExceeded());
  }

  /**
   * The domains that hold these spots and the gang's running members, and are of a tier that it
   * allows. There are none if a subgroup would span more than it allows.
   */
  public List<Domain> domainsAround(Gang gang, List<Spot> spots) {
    Tree tree = topology.tree();
    SetMap<SubGroup, Node> bySubGroup = new SetMap<>();
    spots.forEach(spot ->
        Optional.ofNullable(gang.subGroupOf(spot.pod().spec()))
            .ifPresent(subGroup -> bySubGroup.add(subGroup, spot.node())));
    for (SubGroup subGroup : bySubGroup.keys()) {
      Reach reach = reachOf(gang, subGroup);
      if (reach != null && reach.around(List.copyOf(bySubGroup.get(subGroup))).isEmpty()) {
        return List.of();
      }
    }
    return gang.topology() == null || spots.isEmpty()
        ? List.of(tree.whole())
        : Reach.of(gang, tree).around(spots.stream().map(Spot::node).toList());
  }

  /** Says why the batches find no room, in a sentence about a subject such as "the gang". */
  public String explain(Gang gang, List<Batch> homeless, String subject) {
    List<Batch> joined = Batch.joinAll(homeless);
    String beyondCards = CardShortage.describe(joined, cluster.nodes().all());
    if (beyondCards != null) {
      return beyondCards;
    }
    try (Trial trial = new Trial(cluster)) {
      Packer packer = packerFor(trial);
      Chooser chooser = chooserFor(gang, scoring::plainScorecardFor);
      Reach reach = Reach.of(gang, topology.tree());
      Scope roomy =
          homeless.stream().anyMatch(Batch::hasAWish)
              ? reach.find(joined, true, chooser, scope -> packer.pack(joined, scope))
              : null;
      trial.undoTo(0);
      return roomy == null
          ? new Shortage(cluster.resources(), packer, joined, subject).describe(reach)
          : subGroupPackerFor(trial, gang, chooser)
              .explain(homeless, reach.widestAround(roomy), cluster.resources());
    }
  }

  /** The same in figures, whether or not they find room. */
  public Diagnosis diagnose(Gang gang, List<Batch> batches) {
    List<Batch> joined = Batch.joinAll(batches);
    try (Trial trial = new Trial(cluster)) {
      return Diagnosis.of(
          cluster,
          trial,
          packerFor(trial),
          joined,
          Reach.of(gang, topology.tree()).nearestMiss(joined));
    }
  }

  /** Null unless the subgroup has a topology wish. */
  private @Nullable Reach reachOf(Gang gang, @Nullable SubGroup subGroup) {
    Tree tree = topology.tree();
    return subGroup == null || subGroup.topology() == null
        ? null
        : Reach.of(gang, subGroup, tree, tree.whole());
  }

  private SubGroupPacker subGroupPackerFor(Trial trial, Gang gang, Chooser chooser) {
    return new SubGroupPacker(
        trial, topology.tree(), gang, packerFor(trial), chooser, cluster.nodes().allocatable());
  }

  private Packer packerFor(Trial trial) {
    return new Packer(
        trial,
        new NodeOrder(cluster.nodes(), scoring.plainPacking()),
        cluster.nodes().allocatable());
  }

  private Chooser chooserFor(Gang gang, boolean isSurplus) {
    return chooserFor(gang, pod -> scoringOf(pod).scorecardFor(gang, pod, isSurplus));
  }

  /** For what is chosen for a gang as a whole. */
  private Scoring scoringOf(Gang gang) {
    return gang.waiting().isEmpty() ? scoring : scoringOf(gang.waiting().iterator().next().pod());
  }

  private Scoring scoringOf(Pod pod) {
    return pod.shape().spec().preferences().isAgent() ? agentScoring : scoring;
  }

  private Chooser chooserFor(Gang gang, Function<Pod, Scorecard> scorecards) {
    return new Chooser(
        cluster.nodes(),
        topology.tree(),
        gang,
        scoringOf(gang).taskOrderOf(gang),
        scoringOf(gang).domainLoads(),
        scorecards);
  }

  /** Among members of one priority, the gang's task order says who is in its minimum. */
  private List<Batch> inStartOrder(Gang gang, List<Batch> batches) {
    return batches.stream()
        .sorted(
            Comparator.comparingInt(Batch::priority)
                .reversed()
                .thenComparing(Batch::role, scoringOf(gang).taskOrderOf(gang).asListed()))
        .toList();
  }

  private final class Attempt {
    private final Trial trial;
    private final int start;
    private final SubGroupPacker packer;
    private final Chooser chooser;
    private final Reach reach;
    private final Queue queue;
    private final List<Batch> batches;
    private final Quorum wanted;
    private final List<Batch> preferred;
    private final boolean hasExtras;
    private final List<Overrun> overruns = new ArrayList<>();
    private @Nullable List<Batch> homeless;

    Attempt(
        Trial trial, Gang gang, Chooser chooser, Queue queue, List<Batch> batches, Quorum wanted) {
      this.trial = trial;
      this.start = trial.mark();
      this.packer = subGroupPackerFor(trial, gang, chooser);
      this.chooser = chooser;
      this.reach = Reach.of(gang, topology.tree());
      this.queue = queue;
      this.batches = inStartOrder(gang, batches);
      this.wanted = wanted;
      this.preferred =
          Batch.joinThoseWithNoWish(
              Objects.requireNonNull(Selections.firstOf(this.batches, wanted)));
      this.hasExtras = Batch.countPods(batches) > Batch.countPods(preferred);
    }

    Outcome run() {

      boolean placed = placeWhereAllWouldFit(preferred) || place(preferred) || placeOtherMembers();
      return placed
          ? new Outcome.Placed(trial.placedSince(start))
          : new Outcome.Missed(overruns, homeless);
    }

    /** The minimum anchors the gang, so it goes where the extra members can follow. */
    private boolean placeWhereAllWouldFit(List<Batch> selection) {
      if (!hasExtras || !reach.wantsCloseness() || findOverrun(batches) != null) {
        return false;
      }
      List<Batch> all = Batch.joinThoseWithNoWish(batches);
      Scope scope = reach.find(all, false, chooser, candidate -> packer.pack(all, candidate));
      trial.undoTo(start);
      return scope != null && packWell(selection, scope);
    }

    private boolean placeOtherMembers() {
      if (!hasExtras || batches.size() == 1) {
        return false;
      }
      Map<Batch.Likeness, Long> rooms = new HashMap<>();
      List<Batch> placeable = new ArrayList<>();
      for (Batch batch : batches) {
        long room =
            rooms.computeIfAbsent(
                batch.likenessIn(null), _ -> Room.in(cluster.nodes().all(), batch.sample()));
        if (room > 0) {
          placeable.add(batch.first((int) Math.min(room, batch.size())));
        }
      }
      for (List<Batch> selection :
          Selections.of(placeable, wanted, Batch.bySize(cluster.nodes().allocatable()))) {
        List<Batch> joined = Batch.joinThoseWithNoWish(selection);
        if (!joined.equals(preferred) && place(joined)) {
          return true;
        }
      }
      return false;
    }

    private boolean place(List<Batch> selection) {
      Overrun overrun = findOverrun(selection);
      if (overrun != null) {
        overruns.add(overrun);
        return false;
      }
      homeless = selection;
      return reach.find(selection, hasExtras, chooser, scope -> packWell(selection, scope)) != null;
    }

    private boolean packWell(List<Batch> selection, Scope scope) {
      boolean fits = packer.pack(selection, scope);
      if (fits) {
        chooser.improve(trial, start, selection);
        if (!topology.tree().domains().isEmpty()) {
          Ranks.arrange(trial, start, selection, topology.tree());
        }
      }
      return fits;
    }

    private @Nullable Overrun findOverrun(List<Batch> selection) {
      return queues.findOverrun(queue, Batch.demandOf(selection));
    }
  }
}
