package io.merapi.engine.cluster;

import io.merapi.engine.spec.Lending;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which revocable zones are open. With no lending, a node's zone means nothing. */
public record Zones(@Nullable Lending lending, Set<String> open) {
  public static final Zones NONE = new Zones(null, Set.of());

  /** As they are at their best. */
  public static Zones allOpen(@Nullable Lending lending) {
    return lending == null ? NONE : new Zones(lending, lending.zones().keySet());
  }

  /** Null for a node that is not lent. */
  public @Nullable String of(Node node) {
    String zone = lending == null ? null : node.label(Lending.LABEL);
    return zone == null || zone.isEmpty() ? null : zone;
  }

  /** A zone that is not configured takes no pod, but a slip of the pen must not drain it. */
  public boolean isToBeDrained(Node node) {
    String zone = of(node);
    return zone != null && !open.contains(zone) && hoursOf(zone) != null;
  }

  public boolean admit(boolean isRevocable, Node node) {
    String zone = of(node);
    return zone == null || (isRevocable && open.contains(zone));
  }

  /** Why a node does not {@link #admit} a pod, in words that can follow "3 nodes with". */
  public String objection(boolean isRevocable, Node node) {
    String zone = Objects.requireNonNull(of(node));
    Lending.Hours hours = hoursOf(zone);
    if (hours == null) {
      return "revocable zone %s, which plugin tdm does not list".formatted(zone);
    }
    return isRevocable
        ? "revocable zone %s, which is lent only during %s".formatted(zone, hours)
        : "revocable zone %s, which is only for pods marked as preemptable".formatted(zone);
  }

  private Lending.@Nullable Hours hoursOf(String zone) {
    return Objects.requireNonNull(lending).zones().get(zone);
  }
}
