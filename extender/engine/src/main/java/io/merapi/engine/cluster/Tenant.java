package io.merapi.engine.cluster;

import io.merapi.engine.resource.Amounts;
import org.jspecify.annotations.Nullable;

/** Whom a pod's room is charged to, and the say that they have in where it goes. */
public interface Tenant {
  /** Counts a pod that comes to a node, or with a negative sign one that leaves it. */
  void charge(Amounts request, int sign, Node node);

  /**
   * Null where the tenant's pods may use the node, or else words that can follow "3 nodes with".
   */
  @Nullable String objection(Node node);

  /**
   * Null if one more such pod is within the limits for the node's group, or else the same words.
   */
  @Nullable String overrun(Amounts request, Node node);

  /**
   * Null if these further amounts are within the limits that hold anywhere, or else the same words.
   */
  @Nullable String overrun(Amounts amounts);

  /** Whether a pod on one node can use up what is allowed on another. */
  boolean hasNodeGroupLimits();

  /** Whether some of its pods run, and its minimum lacks others that are not yet bound. */
  boolean isBeingRepaired();

  /** Whether pods have been evicted to make room for it there. */
  boolean hasAClaimOn(Node node);

  boolean isPreemptable();
}
