package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.WeightedPodAffinityTerm;
import io.merapi.api.Metadata;
import io.merapi.api.Selector;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.PodTerm;
import io.merapi.engine.spec.Preferences;
import io.merapi.engine.spec.SpreadRule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pod's rules and wishes about other pods. */
final class PodTerms {
  /** A preferred term, whose weight is negative for anti-affinity. */
  private record Wish(PodAffinityTerm term, int weight) {}

  private final Map<String, Map<String, String>> namespaceLabels = new HashMap<>();

  /** Notes a namespace's labels; with none, its removal. Returns whether that is news. */
  boolean describeNamespace(String name, @Nullable Map<String, String> labels) {
    return !Objects.equals(
        labels, labels == null ? namespaceLabels.remove(name) : namespaceLabels.put(name, labels));
  }

  boolean hasNamespace(String name) {
    return namespaceLabels.containsKey(name);
  }

  static boolean selectsNamespacesByLabel(Pod pod) {
    return Stream.of(
            requiredAffinity(pod),
            requiredAntiAffinity(pod),
            wishesOf(pod).stream().map(Wish::term).toList())
        .flatMap(List::stream)
        .anyMatch(term ->
            term.getNamespaceSelector() != null
                && !Selector.of(term.getNamespaceSelector()).isEmpty());
  }

  /**
   * kube-scheduler counts only the pods that match every affinity term, so each term selects those.
   */
  List<PodTerm> affinityOf(Pod pod) {
    Selector labels = Selector.EVERYTHING;
    Set<String> namespaces = null;
    for (PodAffinityTerm term : requiredAffinity(pod)) {
      labels = labels.and(Selector.of(term.getLabelSelector()));
      namespaces = intersect(namespaces, namespacesOf(term, pod));
    }
    List<PodTerm> terms = new ArrayList<>();
    for (PodAffinityTerm term : requiredAffinity(pod)) {
      terms.add(new PodTerm(namespaces, labels, Objects.requireNonNull(term.getTopologyKey())));
    }
    return terms;
  }

  List<PodTerm> antiAffinityOf(Pod pod) {
    return requiredAntiAffinity(pod).stream().map(term -> describe(term, pod)).toList();
  }

  List<Preferences.Company> companyOf(Pod pod) {
    return wishesOf(pod).stream()
        .map(wish -> new Preferences.Company(describe(wish.term(), pod), wish.weight()))
        .toList();
  }

  static List<SpreadRule> spreadOf(Pod pod) {
    return spreadOf(pod, "DoNotSchedule");
  }

  static List<SpreadRule> preferredSpreadOf(Pod pod) {
    return spreadOf(pod, "ScheduleAnyway");
  }

  private static List<SpreadRule> spreadOf(Pod pod, String whenUnsatisfiable) {
    List<TopologySpreadConstraint> constraints =
        Absent.asEmpty(pod.getSpec().getTopologySpreadConstraints()).stream()
            .filter(constraint -> whenUnsatisfiable.equals(constraint.getWhenUnsatisfiable()))
            .toList();
    Selector everyKey =
        Selector.ofKeys(
            constraints.stream().map(TopologySpreadConstraint::getTopologyKey).toList());
    return constraints.stream().map(constraint -> spreadRule(pod, constraint, everyKey)).toList();
  }

  private static SpreadRule spreadRule(
      Pod pod, TopologySpreadConstraint constraint, Selector everyKey) {
    Map<String, String> ownLabels = new HashMap<>(Metadata.labels(pod));
    ownLabels.keySet().retainAll(Absent.asEmpty(constraint.getMatchLabelKeys()));
    Selector pods = Selector.of(constraint.getLabelSelector()).and(Selector.ofLabels(ownLabels));
    NodeRule nodes =
        NodeRules.allOf(
            List.of(
                NodeRules.labelled(everyKey, "no label for a topology spread constraint"),
                "Ignore".equals(constraint.getNodeAffinityPolicy())
                    ? NodeRule.ANY_NODE
                    : NodeRules.selectionOf(pod),
                "Honor".equals(constraint.getNodeTaintsPolicy())
                    ? NodeRules.tolerationsOf(pod)
                    : NodeRule.ANY_NODE));
    // For spread alone, kube-scheduler lets an empty selector count no pod.
    PodTerm term =
        new PodTerm(
            Set.of(pod.getMetadata().getNamespace()),
            pods.isEmpty() ? Selector.NOTHING : pods,
            constraint.getTopologyKey());
    return new SpreadRule(
        term,
        nodes,
        constraint.getMaxSkew(),
        Objects.requireNonNullElse(constraint.getMinDomains(), 1));
  }

  private PodTerm describe(PodAffinityTerm term, Pod pod) {
    return new PodTerm(
        namespacesOf(term, pod),
        Selector.of(term.getLabelSelector()),
        Objects.requireNonNull(term.getTopologyKey()));
  }

  /** Null for every namespace. */
  private @Nullable Set<String> namespacesOf(PodAffinityTerm term, Pod pod) {
    Set<String> namespaces = new TreeSet<>(Absent.asEmpty(term.getNamespaces()));
    if (term.getNamespaceSelector() == null) {
      return namespaces.isEmpty() ? Set.of(pod.getMetadata().getNamespace()) : namespaces;
    }
    Selector selector = Selector.of(term.getNamespaceSelector());
    if (selector.isEmpty()) {
      return null;
    }
    namespaceLabels.forEach((name, labels) -> {
      if (selector.test(labels)) {
        namespaces.add(name);
      }
    });
    return namespaces;
  }

  private static @Nullable Set<String> intersect(
      @Nullable Set<String> some, @Nullable Set<String> others) {
    if (some == null || others == null) {
      return some == null ? others : some;
    }
    return some.stream().filter(others::contains).collect(Collectors.toCollection(TreeSet::new));
  }

  private static List<Wish> wishesOf(Pod pod) {
    Affinity affinity = pod.getSpec().getAffinity();
    List<Wish> wishes = new ArrayList<>();
    if (affinity != null && affinity.getPodAffinity() != null) {
      addWishes(
          wishes,
          affinity.getPodAffinity().getPreferredDuringSchedulingIgnoredDuringExecution(),
          1);
    }
    if (affinity != null && affinity.getPodAntiAffinity() != null) {
      addWishes(
          wishes,
          affinity.getPodAntiAffinity().getPreferredDuringSchedulingIgnoredDuringExecution(),
          -1);
    }
    return wishes;
  }

  private static void addWishes(
      List<Wish> wishes, @Nullable List<WeightedPodAffinityTerm> terms, int sign) {
    Absent.asEmpty(terms).stream()
        .filter(term -> term.getPodAffinityTerm() != null && term.getWeight() != null)
        .forEach(term -> wishes.add(new Wish(term.getPodAffinityTerm(), sign * term.getWeight())));
  }

  private static List<PodAffinityTerm> requiredAffinity(Pod pod) {
    Affinity affinity = pod.getSpec().getAffinity();
    return affinity == null || affinity.getPodAffinity() == null
        ? List.of()
        : Absent.asEmpty(
            affinity.getPodAffinity().getRequiredDuringSchedulingIgnoredDuringExecution());
  }

  private static List<PodAffinityTerm> requiredAntiAffinity(Pod pod) {
    Affinity affinity = pod.getSpec().getAffinity();
    return affinity == null || affinity.getPodAntiAffinity() == null
        ? List.of()
        : Absent.asEmpty(
            affinity.getPodAntiAffinity().getRequiredDuringSchedulingIgnoredDuringExecution());
  }
}
