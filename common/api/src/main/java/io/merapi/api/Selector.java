package io.merapi.api;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.merapi.api.schema.Absent;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A test of labels that passes when all of its requirements do. */
public record Selector(Set<Requirement> requirements) implements Predicate<Map<String, String>> {
  public static final Selector EVERYTHING = new Selector(Set.of());
  public static final Selector NOTHING = new Selector(Set.of(new Requirement("", "In", Set.of())));

  /** One condition on one label. An operator that we do not know matches nothing. */
  public record Requirement(String key, String operator, Set<String> values) {
    public Requirement {
      // A Job's template may lack them, which must fail here and not in the engine.
      Objects.requireNonNull(key);
      Objects.requireNonNull(operator);
    }

    /** Why Kubernetes would refuse this in a label selector, or null. */
    @Nullable String findFault() {
      return switch (operator) {
        case "In", "NotIn" ->
            values.isEmpty() ? "%s needs values for %s".formatted(operator, key) : null;
        case "Exists", "DoesNotExist" ->
            values.isEmpty() ? null : "%s takes no values for %s".formatted(operator, key);
        default -> "\"%s\" is not one of In, NotIn, Exists and DoesNotExist".formatted(operator);
      };
    }

    boolean holdsFor(Map<String, String> labels) {
      String value = labels.get(key);
      return switch (operator) {
        case "In" -> value != null && values.contains(value);
        case "NotIn" -> value == null || !values.contains(value);
        case "Exists" -> value != null;
        case "DoesNotExist" -> value == null;
        case "Gt" -> value != null && compareWithOperand(value) > 0;
        case "Lt" -> value != null && compareWithOperand(value) < 0;
        default -> false;
      };
    }

    /** Zero, which neither comparison accepts, unless both sides are whole numbers. */
    private int compareWithOperand(String value) {
      try {
        return values.size() == 1
            ? Long.compare(Long.parseLong(value), Long.parseLong(values.iterator().next()))
            : 0;
      } catch (NumberFormatException _) {
        return 0;
      }
    }
  }

  /** As in Kubernetes, an absent selector matches nothing and an empty one everything. */
  public static Selector of(@Nullable LabelSelector selector) {
    if (selector == null) {
      return NOTHING;
    }
    Stream<Requirement> expressions =
        Absent.asEmpty(selector.getMatchExpressions()).stream()
            .map(each ->
                new Requirement(
                    each.getKey(),
                    each.getOperator(),
                    Set.copyOf(Absent.asEmpty(each.getValues()))));
    return of(expressions).and(ofLabels(Absent.asEmpty(selector.getMatchLabels())));
  }

  public static Selector ofLabels(Map<String, String> labels) {
    return of(
        labels.entrySet().stream()
            .map(label -> new Requirement(label.getKey(), "In", Set.of(label.getValue()))));
  }

  public static Selector ofNodeRequirements(@Nullable List<NodeSelectorRequirement> requirements) {
    return of(
        Absent.asEmpty(requirements).stream()
            .map(each ->
                new Requirement(
                    each.getKey(),
                    each.getOperator(),
                    Set.copyOf(Absent.asEmpty(each.getValues())))));
  }

  public static Selector ofKeys(Collection<String> keys) {
    return of(keys.stream().map(key -> new Requirement(key, "Exists", Set.of())));
  }

  private static Selector of(Stream<Requirement> requirements) {
    return new Selector(requirements.collect(Collectors.toUnmodifiableSet()));
  }

  public Selector and(Selector other) {
    return of(Stream.concat(requirements.stream(), other.requirements.stream()));
  }

  /**
   * Throws an {@link IllegalArgumentException} for an invalid selector, as the API server does not
   * check those of a custom resource.
   */
  public void checkAsLabelSelector() {
    List<String> faults =
        requirements.stream()
            .map(Requirement::findFault)
            .filter(Objects::nonNull)
            .sorted()
            .toList();
    if (!faults.isEmpty()) {
      throw new IllegalArgumentException(faults.getFirst());
    }
  }

  public boolean isEmpty() {
    return requirements.isEmpty();
  }

  @Override
  public boolean test(Map<String, String> labels) {
    for (Requirement requirement : requirements) {
      if (!requirement.holdsFor(labels)) {
        return false;
      }
    }
    return true;
  }
}
