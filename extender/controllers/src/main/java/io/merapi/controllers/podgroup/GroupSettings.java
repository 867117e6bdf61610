package io.merapi.controllers.podgroup;

import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.scheduling.NetworkTopology;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.schema.ObjectName;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the user's annotations ask of an automatic group. */
record GroupSettings(int minMember, String queue, @Nullable NetworkTopology topology) {
  private static final Pattern QUEUE_NAME = Pattern.compile(ObjectName.PATTERN);
  private static final int MAX_QUOTED_LENGTH = 64;

  /** Throws an {@link IllegalArgumentException} that names the annotation if one is invalid. */
  static GroupSettings read(Pod pod, Owner owner, Namespace namespace) {
    Source onPod = new Source("the pod", Metadata.annotations(pod));
    Source onOwner = new Source("the pod's owner", owner.annotations());
    Source onNamespace = new Source("the namespace", Metadata.annotations(namespace));
    Optional<NetworkTopology.Mode> mode =
        first(Names.TOPOLOGY_MODE, onPod, onOwner).map(Value::asMode);
    Optional<Long> tier =
        first(Names.TOPOLOGY_HIGHEST_TIER, onPod, onOwner).map(value -> (long) value.asCount());
    return new GroupSettings(
        Math.max(1, first(Names.GROUP_MIN_MEMBER, onOwner, onPod).map(Value::asCount).orElse(1)),
        first(Names.QUEUE_NAME, onPod, onOwner, onNamespace)
            .map(Value::asQueue)
            .orElse(Queue.DEFAULT),
        mode.isEmpty() && tier.isEmpty()
            ? null
            : new NetworkTopology(mode.orElse(NetworkTopology.Mode.HARD), tier.orElse(null), null));
  }

  private static Optional<Value> first(String name, Source... sources) {
    return Stream.of(sources)
        .map(source -> new Value(name, source.place(), source.annotations().getOrDefault(name, "")))
        .filter(value -> !value.text().isEmpty())
        .findFirst();
  }

  private record Source(String place, Map<String, String> annotations) {}

  private record Value(String name, String place, String text) {
    int asCount() {
      if (!text.matches("\\+?\\d{1,9}")) {
        throw invalid("a whole number from 0 to 999999999");
      }
      return Integer.parseInt(text);
    }

    String asQueue() {
      if (text.length() > ObjectName.MAX_LENGTH || !QUEUE_NAME.matcher(text).matches()) {
        throw invalid("a valid queue name");
      }
      return text;
    }

    NetworkTopology.Mode asMode() {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "hard" -> NetworkTopology.Mode.HARD;
        case "soft" -> NetworkTopology.Mode.SOFT;
        default -> throw invalid("hard or soft");
      };
    }

    private IllegalArgumentException invalid(String expected) {
      String shown =
          text.codePoints()
              .limit(MAX_QUOTED_LENGTH)
              .mapToObj(Character::toString)
              .collect(Collectors.joining());
      return new IllegalArgumentException(
          "annotation %s on %s is \"%s\", which is not %s".formatted(name, place, shown, expected));
    }
  }
}
