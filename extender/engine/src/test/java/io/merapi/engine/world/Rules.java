package io.merapi.engine.world;

import io.merapi.engine.spec.DomainSpec;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.PodTerm;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.TopologyWish;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules of placement once more, slow and plain, sharing no code with the engine. */
final class Rules {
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
    List<PodSpec> here = placed.stream().filter(other -> node.name().equals(other.node())).toList();
    return pod.shape().nodeRule().objection(node) == null
        && requested(pod)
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

  /** Whether the group's queue and the root allow these pods beside those that hold room. */
  boolean areWithinLimits(GroupSpec group, List<PodSpec> added, List<PodSpec> placed) {
    return Stream.of(group.queue(), QueueSpec.ROOT)
        .map(store.queues::get)
        .filter(Objects::nonNull)
        .allMatch(queue -> {
          List<PodSpec> held = placed.stream().filter(pod -> isIn(queue, pod)).toList();
          return added.stream()
              .flatMap(Rules::requested)
              .allMatch(name ->
                  total(held, name) + total(added, name)
                      <= queue.capability().amounts().getOrDefault(name, Long.MAX_VALUE));
        });
  }

  /** Whether these members, running or done, make up the group's minimum. */
  static boolean areEnough(GroupSpec group, List<PodSpec> members) {
    boolean rolesApply =
        group.minTaskMember().values().stream().mapToInt(count -> count).sum() <= group.minMember();
    return members.size() >= Math.max(1, group.minMember())
        && (!rolesApply
            || group.minTaskMember().entrySet().stream()
                .allMatch(role ->
                    members.stream()
                            .filter(pod -> pod.membership().role().equals(role.getKey()))
                            .count()
                        >= role.getValue()));
  }

  /** Whether some HyperNode of an allowed tier has all these members. It expects a sound tree. */
  boolean areCloseEnough(GroupSpec group, List<PodSpec> members) {
    TopologyWish wish = group.topology();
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

  static List<PodSpec> join(Collection<PodSpec> first, Collection<PodSpec> second) {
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

  private boolean isIn(QueueSpec queue, PodSpec pod) {
    GroupSpec group = pod.membership() == null ? null : store.groups.get(Store.groupOf(pod));
    return group != null
        && (queue.name().equals(QueueSpec.ROOT) || queue.name().equals(group.queue()));
  }

  private Stream<String> nodesUnder(DomainSpec domain) {
    return Stream.concat(
        domain.nodes().stream(),
        domain.children().stream()
            .map(store.domains::get)
            .filter(child -> child != null && child.tier() < domain.tier())
            .flatMap(this::nodesUnder));
  }

  private static Stream<String> requested(PodSpec pod) {
    return pod.shape().request().amounts().entrySet().stream()
        .filter(amount -> amount.getValue() > 0)
        .map(Map.Entry::getKey);
  }

  private static long total(List<PodSpec> pods, String resource) {
    return pods.stream()
        .mapToLong(pod -> pod.shape().request().amounts().getOrDefault(resource, 0L))
        .sum();
  }
}
