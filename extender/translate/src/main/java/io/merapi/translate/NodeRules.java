package io.merapi.translate;

import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Toleration;
import io.merapi.api.Selector;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pod's rules about nodes, as values that are equal when they say the same. */
public final class NodeRules {
  private NodeRules() {}

  static NodeRule allOf(List<NodeRule> rules) {
    return new AllOf(
        rules.stream().filter(rule -> !rule.equals(NodeRule.ANY_NODE)).distinct().toList());
  }

  /** The pod's node selector and required node affinity. */
  static NodeRule selectionOf(Pod pod) {
    var affinity = pod.getSpec().getAffinity();
    NodeSelector required =
        affinity == null || affinity.getNodeAffinity() == null
            ? null
            : affinity.getNodeAffinity().getRequiredDuringSchedulingIgnoredDuringExecution();
    return allOf(
        List.of(
            labelled(
                Selector.ofLabels(Absent.asEmpty(pod.getSpec().getNodeSelector())),
                "labels that do not match its nodeSelector"),
            selectedBy(required, "labels that do not match its node affinity")));
  }

  static NodeRule tolerationsOf(Pod pod) {
    return new Tolerated(List.copyOf(Absent.asEmpty(pod.getSpec().getTolerations())));
  }

  static NodeRule labelled(Selector selector, String objection) {
    return selector.isEmpty()
        ? NodeRule.ANY_NODE
        : new AnyOf(List.of(new Term(selector, Selector.EVERYTHING)), objection);
  }

  static NodeRule named(String node, String objection) {
    return new AnyOf(
        List.of(new Term(Selector.EVERYTHING, Selector.ofLabels(Term.fieldsOf(node)))), objection);
  }

  /** kube-scheduler holds a volume's affinity against labels alone, so its matchFields pass. */
  static NodeRule reaching(@Nullable NodeSelector volumeAffinity, String objection) {
    if (volumeAffinity == null) {
      return NodeRule.ANY_NODE;
    }
    return new AnyOf(
        termsOf(volumeAffinity).map(term -> new Term(term.labels(), Selector.EVERYTHING)).toList(),
        objection);
  }

  static NodeRule matching(NodeSelectorTerm term) {
    return selectedBy(new NodeSelector(List.of(term)), "labels that do not match");
  }

  public static boolean tolerate(List<Toleration> tolerations, NodeSpec.Taint taint) {
    return tolerations.stream().anyMatch(toleration -> Tolerated.tolerates(toleration, taint));
  }

  /** With no selector, every node will do. */
  public static NodeRule selectedBy(@Nullable NodeSelector selector, String objection) {
    return selector == null ? NodeRule.ANY_NODE : new AnyOf(termsOf(selector).toList(), objection);
  }

  private static Stream<Term> termsOf(NodeSelector selector) {
    return Absent.asEmpty(selector.getNodeSelectorTerms()).stream()
        .map(term ->
            new Term(
                Selector.ofNodeRequirements(term.getMatchExpressions()),
                Selector.ofNodeRequirements(term.getMatchFields())))
        // An empty term matches no node.
        .filter(term -> !term.labels().isEmpty() || !term.fields().isEmpty());
  }

  private record Term(Selector labels, Selector fields) {
    static Map<String, String> fieldsOf(String node) {
      return Map.of("metadata.name", node);
    }

    boolean matches(NodeSpec node) {
      return labels.test(node.labels()) && (fields.isEmpty() || fields.test(fieldsOf(node.name())));
    }
  }

  private record AnyOf(List<Term> terms, String words) implements NodeRule {
    @Override
    public @Nullable String objection(NodeSpec node) {
      return terms.stream().anyMatch(term -> term.matches(node)) ? null : words;
    }
  }

  private record AllOf(List<NodeRule> rules) implements NodeRule {
    @Override
    public @Nullable String objection(NodeSpec node) {
      for (NodeRule rule : rules) {
        String objection = rule.objection(node);
        if (objection != null) {
          return objection;
        }
      }
      return null;
    }

    @Override
    public Stream<String> objections(NodeSpec node) {
      return rules.stream().flatMap(rule -> rule.objections(node));
    }
  }

  private record Tolerated(List<Toleration> tolerations) implements NodeRule {
    @Override
    public @Nullable String objection(NodeSpec node) {
      for (NodeSpec.Taint taint : node.taints()) {
        if (!tolerate(tolerations, taint)) {
          return "the untolerated taint " + taint.key();
        }
      }
      return null;
    }

    private static boolean tolerates(Toleration toleration, NodeSpec.Taint taint) {
      boolean valueMatches =
          switch (Objects.requireNonNullElse(toleration.getOperator(), "")) {
            case "Exists" -> true;
            case "Equal", "" ->
                Objects.requireNonNullElse(toleration.getValue(), "").equals(taint.value());
            default -> false;
          };
      return valueMatches
          && isAbsentOr(toleration.getKey(), taint.key())
          && isAbsentOr(toleration.getEffect(), taint.effect());
    }

    private static boolean isAbsentOr(@Nullable String field, String value) {
      return field == null || field.isEmpty() || field.equals(value);
    }
  }
}
