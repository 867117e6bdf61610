package io.merapi.engine.spec;

import java.util.List;

/**
 * The shares of each container of a pod that asks for any, in the order of its {@link CardWish}.
 */
public record Grant(List<List<CardShare>> containers) {
  public static final Grant NONE = new Grant(List.of());

  public boolean isEmpty() {
    return containers.isEmpty();
  }

  public List<CardShare> shares() {
    return containers.stream().flatMap(List::stream).toList();
  }

  public long memory() {
    return shares().stream().mapToLong(CardShare::memory).sum();
  }
}
