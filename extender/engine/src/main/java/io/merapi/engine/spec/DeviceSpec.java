package io.merapi.engine.spec;

import java.util.List;
import java.util.Map;

/**
 * A device of a ResourceSlice. Equal ones on several nodes are one device that they all reach.
 *
 * @param id such as {@code DRIVER/POOL/NAME}, which no other device in the cluster has
 * @param attributes by fully qualified name, for constraints to compare and rules to read
 * @param capacity by fully qualified name
 * @param shareable whether several claims can have it, each with a part of its capacity
 * @param counters what it takes of each of its {@linkplain NodeDevices#counters pool's counters}
 */
public record DeviceSpec(
    String id,
    String driver,
    Map<String, Object> attributes,
    Map<String, DeviceCapacity> capacity,
    boolean shareable,
    Map<String, Long> counters,
    List<NodeSpec.Taint> taints) {}
