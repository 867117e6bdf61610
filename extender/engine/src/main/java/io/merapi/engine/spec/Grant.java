package io.merapi.engine.spec;

import java.util.List;
import java.util.function.ToLongFunction;

/**
 * What a pod has of its node's devices.
 *
 * @param containers the shares of each that asks for any, in the order of its {@link CardWish}
 * @param claims in the order of its {@link ClaimWish}, or empty if none has devices
 */
public record Grant(List<List<CardShare>> containers, List<Allocation> claims) {
  public static final Grant NONE = new Grant(List.of());

  public Grant(List<List<CardShare>> containers) {
    this(containers, List.of());
  }

  public Grant with(List<Allocation> newClaims) {
    return new Grant(containers, newClaims);
  }

  public Allocation claim(int index) {
    return index < claims.size() ? claims.get(index) : Allocation.NONE;
  }

  public boolean hasAForecast() {
    return claims.stream().anyMatch(Allocation::isForecast);
  }

  /** Whether both take the same of the same devices, be that expected or known. */
  public boolean takesTheSameAs(Grant other) {
    return containers.equals(other.containers) && holdings().equals(other.holdings());
  }

  private List<DeviceHolding> holdings() {
    return claims.stream().flatMap(claim -> claim.holdings().stream()).toList();
  }

  /** Whether it has no shares of cards. */
  public boolean isEmpty() {
    return containers.isEmpty();
  }

  public List<CardShare> shares() {
    return containers.stream().flatMap(List::stream).toList();
  }

  public long memory() {
    return sum(CardShare::memory);
  }

  public long cores() {
    return sum(CardShare::cores);
  }

  private long sum(ToLongFunction<CardShare> amount) {
    long sum = 0;
    for (List<CardShare> container : containers) {
      for (CardShare share : container) {
        sum += amount.applyAsLong(share);
      }
    }
    return sum;
  }
}
