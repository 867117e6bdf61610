package io.merapi.engine.spec;

import java.util.List;

/**
 * What a namespace's ResourceQuotas say.
 *
 * @param weight its weight among the namespaces, from 1 up
 */
public record NamespaceSpec(String name, int weight, List<Quota> quotas) {
  /**
   * One ResourceQuota.
   *
   * @param left for each resource that it limits, how much more pods may request
   */
  public record Quota(String name, Resources left) {}
}
