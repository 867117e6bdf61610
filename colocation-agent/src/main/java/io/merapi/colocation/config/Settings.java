package io.merapi.colocation.config;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.api.colocation.ColocationNames;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the configuration, and the node's labels and annotations, come to. Figures are percentages.
 */
public record Settings(
    Set<Feature> features,
    Set<Kind> lent,
    Marks cpuMarks,
    Marks memoryMarks,
    Throttling throttling,
    Network network) {
  /** A node is under pressure from above the high mark until it is down to the low one. */
  public record Marks(int low, int high) {}

  /**
   * How batch pods are throttled.
   *
   * @param threshold of the node's CPU, which services and batch pods may use together
   * @param jitter the least change that is made to the batch pods' part
   * @param recovery the most by which that grows in ten seconds
   */
  public record Throttling(int threshold, int jitter, int recovery) {}

  /**
   * Batch pods get {@code high}, or {@code low} while services use more than {@code mark}.
   *
   * @param megabits the node's bandwidth, or zero if it does not say
   */
  public record Network(int megabits, int mark, int low, int high) {}

  /** A label or annotation that cannot be read is named, and passed over. */
  public static Settings of(Values values, Node node, Consumer<String> ignored) {
    boolean oversubscribes = flagOf(node, ColocationNames.OVERSUBSCRIPTION, ignored);
    boolean colocates = flagOf(node, ColocationNames.COLOCATION, ignored);
    Set<Feature> features =
        Stream.of(Feature.values())
            .filter(each -> values.flag(each.switchName()))
            .filter(each -> oversubscribes || (colocates && !each.needsOversubscription()))
            .collect(Collectors.toSet());
    Set<Kind> lent =
        annotation(
                node,
                ColocationNames.OVERSUBSCRIPTION_TYPES,
                Kind::parse,
                "a list of cpu and memory",
                ignored)
            .or(() -> Kind.parse(values.text(Values.TYPES)))
            .orElseThrow();
    return new Settings(
        features,
        features.contains(Feature.OVERSUBSCRIPTION) ? lent : Set.of(),
        marksOf(
            node,
            Kind.CPU,
            new Marks(values.number(Values.CPU_LOW), values.number(Values.CPU_HIGH)),
            ignored),
        marksOf(
            node,
            Kind.MEMORY,
            new Marks(values.number(Values.MEMORY_LOW), values.number(Values.MEMORY_HIGH)),
            ignored),
        new Throttling(
            values.number(Values.THROTTLING_THRESHOLD),
            values.number(Values.THROTTLING_JITTER),
            values.number(Values.THROTTLING_RECOVERY)),
        new Network(
            numberOf(node, ColocationNames.BANDWIDTH, ignored).orElse(0),
            values.number(Values.NETWORK_MARK),
            values.number(Values.NETWORK_LOW),
            values.number(Values.NETWORK_HIGH)));
  }

  public boolean has(Feature feature) {
    return features.contains(feature);
  }

  public Marks marksFor(Kind kind) {
    return kind == Kind.CPU ? cpuMarks : memoryMarks;
  }

  private static Marks marksOf(Node node, Kind kind, Marks usual, Consumer<String> ignored) {
    Marks own =
        new Marks(
            markOf(node, kind, "low", ignored).orElse(usual.low),
            markOf(node, kind, "high", ignored).orElse(usual.high));
    if (own.low <= own.high) {
      return own;
    }
    ignored.accept(
        "the node's own marks for %s are ignored: the low one would be above the high one"
            .formatted(kind.word()));
    return usual;
  }

  /** Volcano still reads an older name too. */
  private static Optional<Integer> markOf(
      Node node, Kind kind, String which, Consumer<String> ignored) {
    String name = "evicting-%s-%s-watermark".formatted(kind.word(), which);
    return numberOf(node, "volcano.sh/" + name, ignored)
        .or(() -> numberOf(node, "volcano.sh/oversubscription-" + name, ignored));
  }

  private static Optional<Integer> numberOf(Node node, String name, Consumer<String> ignored) {
    return annotation(
        node,
        name,
        text ->
            Optional.of(text).filter(each -> each.matches("[1-9]\\d{0,6}")).map(Integer::parseInt),
        "a whole number above 0",
        ignored);
  }

  private static <T> Optional<T> annotation(
      Node node,
      String name,
      Function<String, Optional<T>> reader,
      String kind,
      Consumer<String> ignored) {
    Optional<String> text = Metadata.annotation(node, name);
    Optional<T> value = text.map(String::strip).flatMap(reader);
    if (text.isPresent() && value.isEmpty()) {
      ignored.accept("the node's annotation %s is ignored: it is not %s".formatted(name, kind));
    }
    return value;
  }

  private static boolean flagOf(Node node, String label, Consumer<String> ignored) {
    Optional<Boolean> flag = Flags.parse(Metadata.labels(node).getOrDefault(label, "false"));
    if (flag.isEmpty()) {
      ignored.accept(
          "the node's label %s counts as false: it is not true or false".formatted(label));
    }
    return flag.orElse(false);
  }
}
