package io.merapi.engine.spec;

import java.util.Map;

/**
 * How full a HyperNode counts as, for the choice between HyperNodes.
 *
 * @param weights each resource's weight, where it is not the default
 * @param fading what each tier counts beside the one below it
 */
public record DomainPacking(Map<String, Integer> weights, double fading) {
  public static final DomainPacking DEFAULT = new DomainPacking(Map.of(), 0.8);
}
