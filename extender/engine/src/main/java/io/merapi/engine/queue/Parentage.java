package io.merapi.engine.queue;

import io.merapi.engine.spec.QueueSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says which queue each one belongs under. A link that would break the tree leads to the root
 * instead.
 */
final class Parentage {
  /** Far beyond any real tree, and low enough for the work that follows a lineage. */
  private static final int DEEPEST = 32;

  private final Map<String, QueueSpec> specs = new HashMap<>();

  Parentage(List<QueueSpec> all) {
    all.forEach(spec -> specs.put(spec.name(), spec));
  }

  static boolean namesAParent(QueueSpec spec) {
    return spec.parent() != null && !QueueSpec.ROOT.equals(spec.parent());
  }

  /** Why the queue cannot be under the parent that it names, or null. */
  @Nullable String faultOf(QueueSpec spec) {
    if (!specs.containsKey(spec.parent())) {
      return "its parent %s does not exist".formatted(spec.parent());
    }
    Set<String> seen = new HashSet<>();
    QueueSpec above = specs.get(spec.parent());
    while (above != null && seen.add(above.name())) {
      if (above.name().equals(spec.name())) {
        return "its parent %s leads back to it in a cycle".formatted(spec.parent());
      }
      above = namesAParent(above) ? specs.get(above.parent()) : null;
    }
    return seen.size() > DEEPEST ? "it is more than %d levels deep".formatted(DEEPEST) : null;
  }

  /** The levels above a queue that its hierarchy annotations imply, from the top down. */
  static List<QueueSpec.Level> impliedAbove(QueueSpec spec) {
    return spec.hierarchy().subList(0, Math.min(DEEPEST, spec.hierarchy().size() - 1));
  }
}
