package io.merapi.engine.spec;

import java.util.List;
import java.util.Set;

/**
 * A HyperNode, with its selectors resolved to names.
 *
 * @param createdAt in milliseconds; the older of two domains keeps a member that both claim
 * @param deadRails the nodes that have lost a rail
 * @param faults what was already found wrong with it
 */
public record DomainSpec(
    String name,
    long createdAt,
    int tier,
    String tierName,
    Set<String> nodes,
    Set<String> children,
    Set<String> deadRails,
    List<String> faults) {}
