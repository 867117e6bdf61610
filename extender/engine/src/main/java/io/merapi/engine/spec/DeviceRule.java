package io.merapi.engine.spec;

/**
 * Which devices a request may have, by its class, selectors and tolerations. It is pure, and equal
 * rules give equal answers.
 */
public interface DeviceRule {
  boolean allows(DeviceSpec device);

  /** What a queue pays for the request's hold on this device. */
  Resources chargeFor(DeviceSpec device);
}
