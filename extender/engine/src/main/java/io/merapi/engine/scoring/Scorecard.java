package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Nodes;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.topology.Tree;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.stream.Collectors;

/** All that some like pods prefer in a node. */
public final class Scorecard {
  private static final int ABOVE_EVERY_GROUP = 1 << 24;

  private final Pod sample;
  private final List<Criterion> criteria;
  private final NodeGroups groups;
  private final Set<String> softShard;
  private final NodeScore tieBreak;
  private final boolean loadsOnlyPack;

  Scorecard(
      Pod sample,
      List<Criterion> criteria,
      NodeGroups groups,
      Set<String> softShard,
      NodeScore tieBreak,
      boolean loadsOnlyPack) {
    this.sample = sample;
    this.criteria = criteria;
    this.groups = groups;
    this.softShard = softShard;
    this.tieBreak = tieBreak;
    this.loadsOnlyPack = loadsOnlyPack;
  }

  /** Whether it prefers just what {@link Scoring#plainPacking} does. */
  public boolean isPlainPacking() {
    return loadsOnlyPack
        && !ranksNodes()
        && criteria.stream().allMatch(criterion -> criterion.basis() == Criterion.Basis.LOAD);
  }

  /** Over the whole cluster. The cost follows its classes, unless a criterion tells them apart. */
  public NodeContest contestAmong(Nodes nodes, Tree tree) {
    List<Criterion.Basis> finer =
        criteria.stream().map(Criterion::basis).filter(basis -> !basis.isSharedByClass()).toList();
    if (!sample.shape().prerequisites().isEmpty()
        || finer.stream().anyMatch(basis -> basis != Criterion.Basis.DOMAINS)) {
      return contestAmong(nodes.all());
    }
    Collection<NavigableSet<Node>> classes = nodes.classes().current();
    return contest(criteria, finer.isEmpty() ? classes : splitByDomain(classes, tree));
  }

  public NodeContest contestAmong(Collection<Node> nodes) {
    return contest(criteria, singly(nodes));
  }

  /** Whether {@link #lastingMeritsOf} can tell any nodes apart. */
  public boolean hasLastingPreferences() {
    return ranksNodes() || !lastingCriteria().isEmpty();
  }

  /** For each node that might fit, its merit by what it is, and not by what is on it. */
  public Map<Node, Merit> lastingMeritsOf(Collection<Node> nodes) {
    return contest(lastingCriteria(), singly(nodes)).merits();
  }

  private List<Criterion> lastingCriteria() {
    return criteria.stream().filter(criterion -> criterion.basis().speaksForDomain()).toList();
  }

  private NodeContest contest(
      List<Criterion> counted, Collection<? extends Collection<Node>> sets) {
    return new NodeContest(
        sample, counted, this::rankOf, node -> tieBreak.of(sample.request(), node), sets);
  }

  private boolean ranksNodes() {
    return groups.hasAffinity() || !softShard.isEmpty();
  }

  private int rankOf(Node node) {
    return (softShard.contains(node.name()) ? ABOVE_EVERY_GROUP : 0) + groupRankOf(node);
  }

  /** Required groups, then the preferred in their order, then all others, then the avoided. */
  private int groupRankOf(Node node) {
    String group = groups.hasAffinity() ? node.group() : null;
    if (group == null) {
      return 0;
    }
    if (groups.avoided().contains(group)) {
      return -1;
    }
    int count = groups.preferred().size();
    int place = groups.preferred().indexOf(group);
    return (groups.required().contains(group) ? count + 1 : 0) + (place < 0 ? 0 : count - place);
  }

  private List<List<Node>> splitByDomain(Collection<NavigableSet<Node>> classes, Tree tree) {
    return classes.stream()
        .filter(alike -> alike.first().roomFor(sample.request()) > 0)
        .flatMap(alike ->
            alike.stream()
                .collect(
                    Collectors.groupingBy(tree::ownerOf, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream())
        .toList();
  }

  private static List<List<Node>> singly(Collection<Node> nodes) {
    return nodes.stream().map(List::of).toList();
  }
}
