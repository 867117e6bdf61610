package io.merapi.engine.spec;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a pod's ResourceClaims ask for. Its shape's request has what they are sure to be charged,
 * and the rest is charged when it is placed.
 */
public record ClaimWish(List<Claim> claims) {
  public static final ClaimWish NONE = new ClaimWish(List.of());

  /**
   * One claim.
   *
   * @param name as the pod calls it
   * @param sharedAs what all the pods that have this very claim know it by, or null if it is the
   *     pod's alone
   */
  public record Claim(
      String name,
      @Nullable String sharedAs,
      List<Request> requests,
      List<Constraint> constraints) {}

  /** It gets the first of its alternatives that can be had. */
  public record Request(List<Ask> alternatives) {}

  /**
   * So many devices of one kind.
   *
   * @param name {@code REQUEST}, or {@code REQUEST/SUBREQUEST}
   * @param count or {@link #ALL}
   * @param capacity what it needs of each device, by fully qualified name
   * @param takes false for administrators' access, which ignores other claims and holds nothing
   * @param charge the least that its rule charges for a device
   */
  public record Ask(
      String name,
      String deviceClass,
      DeviceRule rule,
      int count,
      Map<String, Long> capacity,
      boolean takes,
      Resources charge) {
    /** Every device of the node that the rule allows, and at least one. */
    public static final int ALL = 0;
  }

  /**
   * The devices of some asks all have an attribute, with one value or each with another.
   *
   * @param asks their names
   */
  public record Constraint(Set<String> asks, String attribute, boolean distinct) {}

  public boolean isEmpty() {
    return claims.isEmpty();
  }

  public Stream<Ask> asks() {
    return claims.stream()
        .flatMap(claim -> claim.requests().stream())
        .flatMap(request -> request.alternatives().stream());
  }

  public boolean sharesAClaim() {
    return claims.stream().anyMatch(claim -> claim.sharedAs() != null);
  }

  /** Whether what it is charged depends on its node, or on who else has its claims. */
  public boolean hasAnOpenCharge() {
    return sharesAClaim()
        || asks().anyMatch(ask -> ask.count() == Ask.ALL)
        || claims.stream()
            .flatMap(claim -> claim.requests().stream())
            .anyMatch(request -> request.alternatives().size() > 1);
  }
}
