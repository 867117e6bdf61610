package io.merapi.api.schema;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives absent maps and lists, of our models and of fabric8's, as empty ones. */
public final class Absent {
  private Absent() {}

  public static <T> List<T> asEmpty(@Nullable List<T> list) {
    return list == null ? List.of() : Collections.unmodifiableList(list);
  }

  public static <V> Map<String, V> asEmpty(@Nullable Map<String, V> map) {
    return map == null ? Map.of() : Collections.unmodifiableMap(map);
  }
}
