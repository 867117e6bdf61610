package io.merapi.server.accounting;

import java.time.Instant;
import java.util.SortedMap;

/** The GPU time of each account, in the span that was really counted. */
public record Statement(Instant from, Instant to, SortedMap<Account, GpuTime> times) {}
