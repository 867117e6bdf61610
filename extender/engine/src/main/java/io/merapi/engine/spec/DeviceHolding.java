package io.merapi.engine.spec;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One device of an allocation.
 *
 * @param device its {@linkplain DeviceSpec#id id}
 * @param portions of each capacity of a shareable device; null if the device is held alone
 */
public record DeviceHolding(String device, @Nullable Map<String, Long> portions) {}
