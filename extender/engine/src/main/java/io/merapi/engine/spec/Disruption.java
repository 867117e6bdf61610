package io.merapi.engine.spec;

import java.util.Set;

/**
 * What a pod of ours says about eviction.
 *
 * @param preemptable false if it is marked as never to be evicted, or is critical to the cluster
 * @param mayEvictOthers false for {@code preemptionPolicy: Never}
 * @param cooldown how long after its start it may not be evicted, in milliseconds
 * @param recreated whether it has a controller, which would make it again
 * @param loans what its binding recorded
 */
public record Disruption(
    boolean preemptable,
    boolean mayEvictOthers,
    long cooldown,
    boolean recreated,
    Set<Loan> loans) {
  public static final Disruption DEFAULT = new Disruption(true, true, 0, false, Set.of());
}
