package io.merapi.hub.data;

import io.merapi.api.Metadata;
import io.merapi.api.data.DataSource;
import io.merapi.api.schema.ObjectName;
import io.merapi.translate.Marks;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that a DataSource names.
 *
 * @param fault why some are left out, or null
 */
public record PreferredNodes(Map<String, Set<String>> byCluster, @Nullable String fault) {
  /** Each becomes a term in every pod. */
  private static final int MOST_IN_A_CLUSTER = 64;

  private static final Pattern ENTRY = Pattern.compile("([-a-z0-9.]{1,253})/([-a-z0-9.]{1,253})");
  private static final Pattern NODE = Pattern.compile(ObjectName.PATTERN);

  public static PreferredNodes parse(String text) {
    Map<String, Set<String>> nodes = new TreeMap<>();
    String fault = null;
    for (String word : text.split("[,\\s]+", -1)) {
      Matcher entry = ENTRY.matcher(word);
      if (entry.matches() && NODE.matcher(entry.group(2)).matches()) {
        Set<String> names = nodes.computeIfAbsent(entry.group(1), _ -> new TreeSet<>());
        if (names.size() < MOST_IN_A_CLUSTER || names.contains(entry.group(2))) {
          names.add(entry.group(2));
        } else {
          fault = "only the first %d nodes of a cluster count".formatted(MOST_IN_A_CLUSTER);
        }
      } else if (!word.isEmpty()) {
        fault = "%s is left out: it is not CLUSTER/NODE".formatted(Marks.quote(word));
      }
    }
    return new PreferredNodes(nodes, fault);
  }

  static PreferredNodes of(DataSource source) {
    return parse(Metadata.annotation(source, DataSource.PREFERRED_NODES).orElse(""));
  }
}
