package io.merapi.engine.spec;

/**
 * What a pod says of its way of running, beside its requests.
 *
 * @param cpuBurst and {@code memoryBurst} by how much its limits exceed its requests
 * @param isRevocable whether it may use a node that is only lent, and so be drained from it
 */
public record Habits(long cpuBurst, long memoryBurst, boolean isRevocable) {
  public static final Habits NONE = new Habits(0, 0, false);
}
