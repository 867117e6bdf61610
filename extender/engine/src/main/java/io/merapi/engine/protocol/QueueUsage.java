package io.merapi.engine.protocol;

import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.Resources;
import java.util.Map;

/**
 * What a queue and those below it hold, and how many of its own groups are in each phase.
 *
 * @param weightedShare the largest fraction of the cluster that it holds, over its weight
 * @param share how much of its due it holds, which orders the queues
 * @param requested what its pods hold or wait for
 * @param deserved its share as amounts; none under hierarchical DRF
 * @param capability its own limits
 * @param ceiling the most that the cluster, all limits and others' guarantees leave it
 * @param admitted what of their minResources its Inqueue groups do not hold
 */
public record QueueUsage(
    String name,
    int weight,
    double weightedShare,
    double share,
    Resources allocated,
    Resources requested,
    Resources deserved,
    Resources capability,
    Resources ceiling,
    Resources admitted,
    Map<GroupPhase, Integer> groups,
    int unschedulableGroups) {}
