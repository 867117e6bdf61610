package io.merapi.engine.cluster;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** A map to sets, in insertion order, that keeps no empty set. The engine takes no libraries. */
public final class SetMap<K, V> {
  private final Map<K, Set<V>> sets = new LinkedHashMap<>();

  public void add(K key, V value) {
    sets.computeIfAbsent(key, _ -> new LinkedHashSet<>()).add(value);
  }

  public void remove(K key, V value) {
    sets.computeIfPresent(
        key, (_, values) -> values.remove(value) && values.isEmpty() ? null : values);
  }

  public Set<V> get(K key) {
    return sets.getOrDefault(key, Set.of());
  }

  public Set<K> keys() {
    return sets.keySet();
  }
}
