/**
 * The interface for third parties' scheduling policies. It and {@link io.merapi.policy.job} are the
 * only Java packages of Merapi that are API. Start at {@link io.merapi.policy.PolicyProvider}.
 *
 * <p>Amounts are in millicores for {@code cpu}, and in whole units, such as bytes, for all else.
 * The views are immutable, and may gain methods in later releases.
 */
@NullMarked
package io.merapi.policy;

import org.jspecify.annotations.NullMarked;
