package io.merapi.engine.eviction;

/**
 * A number of pods that may go, of those that something counts.
 *
 * @param owner what counts them, such as a disruption budget
 */
record Allowance(Object owner, int pods) {}
