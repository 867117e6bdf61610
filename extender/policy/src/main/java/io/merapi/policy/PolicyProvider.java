package io.merapi.policy;

import java.util.Map;

/**
 * Makes a policy. It is found by {@link java.util.ServiceLoader}, so it needs a public constructor
 * without parameters and a line in {@code META-INF/services/io.merapi.policy.PolicyProvider}.
 */
public interface PolicyProvider {
  /** The plugin name that turns the policy on in the scheduler configuration. */
  String name();

  /**
   * Called whenever a configuration that lists the policy is loaded.
   *
   * @param arguments the plugin's {@code arguments}, as text
   * @throws IllegalArgumentException to refuse the configuration, with a message for the operator
   */
  SchedulingPolicy create(Map<String, String> arguments);
}
