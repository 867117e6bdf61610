package io.merapi.engine.spec;

import java.util.List;

/**
 * The devices of one of a pod's claims.
 *
 * @param charge what this pod pays for them. Of the pods that share a claim, one pays
 * @param isForecast whether kube-scheduler is only expected to choose them
 */
public record Allocation(List<DeviceHolding> holdings, Resources charge, boolean isForecast) {
  /** Of a claim that has not been allocated. */
  public static final Allocation NONE = new Allocation(List.of(), Resources.NONE, true);
}
