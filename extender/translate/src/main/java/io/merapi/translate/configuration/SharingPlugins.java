package io.merapi.translate.configuration;

import io.merapi.engine.spec.Policy.Feature;
import io.merapi.engine.spec.Policy.Sharing;
import java.util.ArrayList;
import java.util.List;

/** Reads {@code proportion}, {@code capacity} and {@code drf}, which divide the cluster. */
final class SharingPlugins {
  private static final List<String> NAMES = List.of("proportion", "capacity", "drf");

  private record Choice(Plugin plugin, Sharing sharing, boolean ordersQueues, boolean reclaims) {}

  private SharingPlugins() {}

  static Sharing read(Reading reading) {
    List<Choice> choices = new ArrayList<>();
    for (String name : reading.pluginNames()) {
      if (NAMES.contains(name)) {
        choices.add(readPlugin(reading.takePlugin(name).orElseThrow(), reading));
      }
    }
    choices.removeIf(choice -> choice.sharing() == Sharing.NONE);
    if (choices.isEmpty()) {
      stopReclaim(reading, "shares need plugin proportion, capacity, or drf with enableHierarchy");
      return Sharing.NONE;
    }
    refuseWhatVolcanoRefuses(choices);
    // In Volcano too, the first plugin that has an opinion orders the queues.
    Choice first = choices.getFirst();
    String name = first.plugin().name();
    for (Choice other : choices.subList(1, choices.size())) {
      reading.warn(
          "plugin %s sets no shares, as %s is listed before it"
              .formatted(other.plugin().name(), name));
    }
    reading.set(Feature.QUEUE_ORDER, first.ordersQueues());
    if (!first.reclaims()) {
      // Volcano would go on to reclaim with no regard to shares. Here they are the only ground.
      stopReclaim(reading, "plugin %s has enableReclaimable: false".formatted(name));
    }
    return first.sharing();
  }

  private static Choice readPlugin(Plugin plugin, Reading reading) {
    Settings switches = plugin.switches();
    Sharing sharing =
        switch (plugin.name()) {
          case "capacity" -> readCapacity(plugin);
          case "drf" -> readDominantResourceFairness(switches, reading);
          default -> Sharing.PROPORTION;
        };
    return new Choice(
        plugin,
        sharing,
        switches.takeIsOn("enableQueueOrder"),
        switches.takeIsOn("enableReclaimable"));
  }

  private static Sharing readCapacity(Plugin plugin) {
    // The tree holds either way.
    var _ = plugin.switches().takeIsOn("enableHierarchy");
    plugin.arguments().takeIfSetTo("capacity.DynamicResourceAllocationEnable", true);
    plugin.arguments().takeIfSetTo("capacity.DRAConsumableCapacityEnable", true);
    String level = "ancestorReclaimLevel";
    if (plugin.arguments().peek(level).filter(it -> it.is("0")).isPresent()) {
      var _ = plugin.arguments().take(level);
    }
    return Sharing.CAPACITY;
  }

  private static Sharing readDominantResourceFairness(Settings switches, Reading reading) {
    reading.set(Feature.JOB_FAIRNESS, switches.takeIsOn("enableJobOrder"));
    reading.set(Feature.NAMESPACE_FAIRNESS, switches.takeIsOn("enableNamespaceOrder"));
    boolean isHierarchical = switches.take("enableHierarchy").map(Field::flag).orElse(false);
    return isHierarchical ? Sharing.HIERARCHICAL_DRF : Sharing.NONE;
  }

  private static void refuseWhatVolcanoRefuses(List<Choice> choices) {
    List<Integer> tiers =
        choices.stream()
            .filter(choice -> choice.sharing() != Sharing.CAPACITY)
            .map(choice -> choice.plugin().tier())
            .toList();
    if (tiers.size() == 2 && tiers.getFirst().equals(tiers.getLast())) {
      throw new InvalidConfigurationException(
          "tiers[%d] has both proportion and drf with enableHierarchy; keep one"
              .formatted(tiers.getFirst()));
    }
  }

  private static void stopReclaim(Reading reading, String cause) {
    if (reading.has(Feature.RECLAIM)) {
      reading.set(Feature.RECLAIM, false);
      reading.warn("action reclaim evicts nothing: " + cause);
    }
  }
}
