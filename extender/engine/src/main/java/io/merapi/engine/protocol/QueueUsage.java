package io.merapi.engine.protocol;

import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.Resources;
import java.util.Map;

/** What a queue holds, and how many of its groups are in each phase. */
public record QueueUsage(
    String name,
    int weight,
    double weightedShare,
    Resources allocated,
    Map<GroupPhase, Integer> groups,
    int unschedulableGroups) {}
