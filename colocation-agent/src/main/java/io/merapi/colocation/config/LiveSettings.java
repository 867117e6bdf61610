package io.merapi.colocation.config;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.api.colocation.ColocationNames;
import io.merapi.api.schema.Absent;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows the ConfigMap. While that is broken the last good configuration stays, even over a
 * restart, as what it gave the node is noted on the Node.
 */
public final class LiveSettings {
  private static final String KEY = "colocation-config";

  private @Nullable String text;
  private @Nullable Configuration good;
  private @Nullable String fault;

  /** Null while the ConfigMap is absent. */
  public void follow(@Nullable ConfigMap configMap) {
    String latest = configMap == null ? null : Absent.asEmpty(configMap.getData()).get(KEY);
    if (latest == null) {
      fault =
          configMap == null ? "its ConfigMap does not exist" : "its ConfigMap has no key " + KEY;
    } else if (!latest.equals(text)) {
      try {
        good = Configuration.parse(latest);
        fault = null;
      } catch (IllegalArgumentException failure) {
        fault = failure.getMessage();
      }
    }
    text = latest;
  }

  public boolean isValid() {
    return fault == null;
  }

  public Values valuesFor(Node node, Consumer<String> problems) {
    Configuration current = good != null ? good : notedOn(node);
    if (fault != null) {
      problems.accept(
          "the configuration is invalid, and %s: %s"
              .formatted(current == null ? "the defaults hold" : "the last good one stays", fault));
    }
    if (current == null) {
      return Values.NONE;
    }
    current.warnings().forEach(problems);
    return current.forNode(Metadata.labels(node));
  }

  private static @Nullable Configuration notedOn(Node node) {
    try {
      return Metadata.annotation(node, ColocationNames.SETTINGS)
          .map(Configuration::parse)
          .orElse(null);
    } catch (IllegalArgumentException _) {
      return null;
    }
  }
}
