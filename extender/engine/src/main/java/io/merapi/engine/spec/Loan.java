package io.merapi.engine.spec;

/**
 * A pod's debt to the gang in whose reserved room it was started.
 *
 * @param lender the uid of that gang's PodGroup
 * @param timed whether the pod may stay for as long as it was expected to run, and not only until
 *     the lender could start
 */
public record Loan(String lender, boolean timed) {}
