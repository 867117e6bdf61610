package io.merapi.translate.configuration;

import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.Policy;
import java.util.List;

/**
 * An {@code agent-scheduler.conf}, of which the scores count. All else follows the scheduler's own
 * configuration, as there is one planner.
 *
 * @param warnings one for each thing in it that has no effect
 */
public record AgentScoring(NodeChoice choice, List<String> warnings) {

  /** Throws {@link InvalidConfigurationException} for a file that must not be used. */
  public static AgentScoring parse(byte[] yaml) {
    Field document = Field.parse(yaml);
    Reading reading = new Reading(document);
    if (reading.pluginNames().isEmpty()) {
      throw document.get("tiers").mustBe("a list with some plugins");
    }
    Field actions = reading.takeKey("actions");
    if (!actions.isAbsent() && !actions.names().equals(List.of("allocate"))) {
      reading.warn("actions is not supported here, but for allocate alone");
    }
    BuiltInPlugins.readPredicates(reading);
    NodeChoice choice = NodeChoicePlugins.read(reading);
    if (!choice.proportions().isEmpty()) {
      reading.warn("the proportions of resource-strategy-fit are not supported here");
    }
    if (reading.has(Policy.Feature.SPREAD_CARDS)) {
      reading.warn("deviceshare.SchedulePolicy is not supported here");
    }
    return new AgentScoring(choice, reading.finish());
  }
}
