package io.merapi.engine.world;

import io.merapi.engine.spec.DomainSpec;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.PodTerm;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.SubGroupRule;
import io.merapi.engine.spec.TopologyWish;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules of placement once more, slow and plain, sharing no code with the engine. */
public final class Rules {
  private final Store store;

  Rules(Store store) {
    this.store = store;
  }

  /** Whether kube-scheduler's plugins would pass the node, given the pods that hold room. */
  boolean fits(PodSpec pod, NodeSpec node, List<PodSpec> placed) {
    return hasRoom(pod, node, placed)
        && isWelcome(pod, node, placed)
        && hasCompany(pod, node, placed)
        && staysEven(pod, node, placed);
  }

  /** What the kubelet checks. */
  boolean hasRoom(PodSpec pod, NodeSpec node, List<PodSpec> placed) {
    List<PodSpec> here = on(node, placed);
    return pod.shape().nodeRule().objection(node) == null
        && requested(List.of(pod)).stream()
            .allMatch(name ->
                total(List.of(pod), name) + total(here, name)
                    <= node.allocatable().amounts().getOrDefault(name, 0L))
        && here.stream()
            .flatMap(other -> other.shape().hostPorts().stream())
            .noneMatch(port -> pod.shape().hostPorts().stream().anyMatch(port::clashesWith));
  }

  boolean isWelcome(PodSpec pod, NodeSpec node, List<PodSpec> placed) {
    return placed.stream()
        .noneMatch(other ->
            pod.shape().antiAffinity().stream()
                    .anyMatch(term -> term.matches(other) && areTogether(node, other, term))
                || other.shape().antiAffinity().stream()
                    .anyMatch(term -> term.matches(pod) && areTogether(node, other, term)));
  }

  public static boolean fitsSomeEmptyNode(PodSpec pod, Store store) {
    Rules rules = new Rules(store);
    return store.nodes.values().stream().anyMatch(node -> rules.hasRoom(pod, node, List.of()));
  }

  /** Whether these members, running or done, make up the group's minimum. */
  public static boolean areEnough(GroupSpec group, List<PodSpec> members) {
    boolean rolesApply =
        group.minTaskMember().values().stream().mapToInt(count -> count).sum() <= group.minMember();
    return members.size() >= Math.max(1, group.minMember())
        && Partitions.areEnough(group, members)
        && (!rolesApply
            || group.minTaskMember().entrySet().stream()
                .allMatch(role ->
                    members.stream()
                            .filter(pod -> pod.membership().role().equals(role.getKey()))
                            .count()
                        >= role.getValue()));
  }

  /** Whether the gang, and each subgroup that the added pods are in, stays within its tier. */
  boolean areCloseEnough(GroupSpec group, List<PodSpec> standing, List<PodSpec> added) {
    List<PodSpec> members = join(standing, added);
    return areWithin(group.topology(), members)
        && added.stream()
            .allMatch(pod -> {
              SubGroupRule rule = Partitions.ruleOf(group, pod);
              return rule == null
                  || areWithin(rule.topology(), Partitions.peersOf(group, pod, members));
            });
  }

  /** Whether some HyperNode of an allowed tier has all these members. It expects a sound tree. */
  private boolean areWithin(@Nullable TopologyWish wish, List<PodSpec> members) {
    if (wish == null || !wish.hard() || wish.highestTier() == null) {
      return true;
    }
    List<String> nodes =
        members.stream()
            .filter(PodSpec::holdsRoom)
            .map(PodSpec::node)
            .filter(store.nodes::containsKey)
            .toList();
    List<DomainSpec> domains =
        store.domains.values().stream()
            .filter(domain -> nodesUnder(domain).anyMatch(store.nodes::containsKey))
            .toList();
    return (!domains.isEmpty()
            && domains.stream().allMatch(domain -> domain.tier() < wish.highestTier()))
        || domains.stream()
            .anyMatch(domain ->
                domain.tier() <= wish.highestTier()
                    && nodesUnder(domain).toList().containsAll(nodes));
  }

  /** The members that count toward a group's minimum. */
  static List<PodSpec> standing(String group, Collection<PodSpec> pods) {
    return pods.stream()
        .filter(pod -> group.equals(Store.groupOf(pod)))
        .filter(pod ->
            (pod.holdsRoom() && !pod.terminating()) || pod.phase() == PodSpec.Phase.SUCCEEDED)
        .toList();
  }

  /** The resources of which these pods ask for some. */
  public static Set<String> requested(Collection<PodSpec> pods) {
    Set<String> names = new TreeSet<>();
    pods.forEach(pod -> names.addAll(pod.shape().request().amounts().keySet()));
    names.removeIf(name -> total(pods, name) == 0);
    return names;
  }

  public static long total(Collection<PodSpec> pods, String resource) {
    long total = 0;
    for (PodSpec pod : pods) {
      total += amount(pod.shape().request(), resource);
    }
    return total;
  }

  public static long amount(Resources resources, String resource) {
    return resources.amounts().getOrDefault(resource, 0L);
  }

  /** Whether taking other pods away can make this one fit fewer nodes. */
  public static boolean needsOtherPods(PodSpec pod) {
    return !pod.shape().affinity().isEmpty() || !pod.shape().spread().isEmpty();
  }

  /** Whether the pod has a rule about other pods, or the label that such rules select. */
  public static boolean mindsOtherPods(PodSpec pod) {
    return needsOtherPods(pod)
        || !pod.shape().antiAffinity().isEmpty()
        || pod.labels().containsKey("app");
  }

  public static List<PodSpec> on(NodeSpec node, List<PodSpec> placed) {
    return placed.stream().filter(pod -> node.name().equals(pod.node())).toList();
  }

  public static List<PodSpec> join(Collection<PodSpec> first, Collection<PodSpec> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private boolean hasCompany(PodSpec pod, NodeSpec node, List<PodSpec> placed) {
    List<PodTerm> terms = pod.shape().affinity();
    boolean isFirst =
        terms.stream()
            .allMatch(term ->
                term.matches(pod)
                    && placed.stream()
                        .noneMatch(other -> term.matches(other) && valueFor(other, term) != null));
    return terms.stream()
        .allMatch(term ->
            node.labels().containsKey(term.topologyKey())
                && (isFirst
                    || placed.stream()
                        .anyMatch(other -> term.matches(other) && areTogether(node, other, term))));
  }

  private boolean staysEven(PodSpec pod, NodeSpec node, List<PodSpec> placed) {
    return pod.shape().spread().stream()
        .allMatch(rule -> {
          PodTerm term = rule.term();
          Map<String, Integer> counts = new HashMap<>();
          store.nodes.values().stream()
              .map(each -> each.labels().get(term.topologyKey()))
              .filter(Objects::nonNull)
              .forEach(value -> counts.put(value, 0));
          placed.stream()
              .filter(other -> term.matches(other) && !other.terminating())
              .forEach(
                  other -> counts.computeIfPresent(valueFor(other, term), (_, count) -> count + 1));
          Integer here = counts.get(node.labels().get(term.topologyKey()));
          int lowest = counts.size() < rule.minDomains() ? 0 : Collections.min(counts.values());
          return here != null && here + (term.matches(pod) ? 1 : 0) - lowest <= rule.maxSkew();
        });
  }

  private boolean areTogether(NodeSpec node, PodSpec other, PodTerm term) {
    String value = valueFor(other, term);
    return value != null && value.equals(node.labels().get(term.topologyKey()));
  }

  private @Nullable String valueFor(PodSpec pod, PodTerm term) {
    NodeSpec node = store.nodes.get(pod.node());
    return node == null ? null : node.labels().get(term.topologyKey());
  }

  private Stream<String> nodesUnder(DomainSpec domain) {
    return Stream.concat(
        domain.nodes().stream().filter(node -> !hasAnOlderParent(node, domain)),
        domain.children().stream()
            .map(store.domains::get)
            .filter(child -> child != null && child.tier() < domain.tier())
            .flatMap(this::nodesUnder));
  }

  private boolean hasAnOlderParent(String node, DomainSpec domain) {
    return store.domains.values().stream()
        .anyMatch(other -> other.createdAt() < domain.createdAt() && other.nodes().contains(node));
  }
}
