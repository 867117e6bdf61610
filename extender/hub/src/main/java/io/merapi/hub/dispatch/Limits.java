package io.merapi.hub.dispatch;

import java.time.Duration;

/**
 * How long a hub waits.
 *
 * @param start for a copy's gang to be bound
 * @param member for an unreachable member, and then again for a HyperJob to be repaired
 * @param reserve before a workload that no member has room for is sent to wait in one
 */
public record Limits(Duration start, Duration member, Duration reserve) {}
