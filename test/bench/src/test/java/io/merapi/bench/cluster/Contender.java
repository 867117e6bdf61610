package io.merapi.bench.cluster;

import io.merapi.sandbox.Component;
import java.util.List;
import java.util.Set;

/**
 * A way of getting pods bound.
 *
 * @param components those of the sandbox that it consists of
 * @param commands the programs that it consists of besides, each as its words
 */
record Contender(
    String name, String schedulerName, Set<Component> components, List<List<String>> commands) {
  /** The benchmark itself binds the pods, which shows the API server's limit. */
  static final Contender BARE = new Contender("bare", "nobody", Set.of(), List.of());

  static final Contender STOCK =
      new Contender(
          "kube-scheduler", "default-scheduler", Set.of(Component.DEFAULT_SCHEDULER), List.of());

  /** Its kube-scheduler has nothing to do, but runs in every installation. */
  static final Contender DIRECT = merapi("direct", "agent-scheduler");

  static final Contender EXTENDER = merapi("extender", "volcano");

  boolean isMerapi() {
    return components.contains(Component.EXTENDER);
  }

  boolean gatesPods() {
    return equals(EXTENDER);
  }

  boolean schedules() {
    return !equals(BARE);
  }

  /** Whether it knows Volcano's PodGroups and Jobs. */
  boolean knowsGangs() {
    return schedules() && !equals(STOCK);
  }

  private static Contender merapi(String name, String schedulerName) {
    return new Contender(
        name, schedulerName, Set.of(Component.EXTENDER, Component.KUBE_SCHEDULER), List.of());
  }
}
