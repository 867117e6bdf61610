package io.merapi.engine.numa;

import io.merapi.engine.spec.Resources;
import java.util.List;
import java.util.SortedMap;

/** What one kind of pod asks of one kind of kubelet. There is one of each, so identity serves. */
final class Demand {
  /**
   * One choice of NUMA nodes by the kubelet: for a container or, in pod scope, for the pod.
   *
   * @param sets those that the policy would take, if they had room, the best first
   * @param lends whether later steps may take over what this one gets
   * @param spareCpus how many more it may end up with, as init containers keep what is not reused
   */
  record Step(
      SortedMap<String, Integer> amounts, List<Integer> sets, boolean lends, int spareCpus) {
    int amountOf(String resource) {
      return amounts.getOrDefault(resource, 0);
    }

    int mostOf(String resource) {
      return amountOf(resource) + (resource.equals(Resources.CPU) ? spareCpus : 0);
    }

    boolean isNarrow() {
      return sets.stream().allMatch(set -> Integer.bitCount(set) == 1);
    }
  }

  private final List<Step> steps;
  private final boolean reusesCpus;

  Demand(List<Step> steps, boolean reusesCpus) {
    this.steps = steps;
    this.reusesCpus = reusesCpus;
  }

  List<Step> steps() {
    return steps;
  }

  boolean isEmpty() {
    return steps.isEmpty();
  }

  /** Whether a container is sure to take the CPUs of an init container before any others. */
  boolean reusesCpus() {
    return reusesCpus;
  }

  /** Whether an init container's NUMA nodes bind a later container. */
  boolean isChained() {
    return steps.stream().limit(Math.max(0, steps.size() - 1)).anyMatch(Step::lends);
  }
}
