package io.merapi.controllers.plugin.builtin;

import io.merapi.api.hub.HubNames;
import io.merapi.policy.job.Arguments;
import io.merapi.policy.job.ContainerDraft;
import io.merapi.policy.job.JobPlugin;
import io.merapi.policy.job.JobView;
import io.merapi.policy.job.Plan;
import java.util.HashMap;
import java.util.Map;

/** Gives the pods of one part of a HyperJob their places in the whole, as its hub has set them. */
final class HyperJobPlugin implements JobPlugin {
  @Override
  public String name() {
    return HubNames.PLUGIN;
  }

  @Override
  public Plan plan(JobView job, Arguments arguments) {
    String address =
        arguments
            .text("master-addr")
            .orElseThrow(() -> new IllegalArgumentException("it needs --master-addr"));
    int port = arguments.port("port", 23_456);
    int worldSize = arguments.number("world-size", 1, 1, Integer.MAX_VALUE);
    Map<String, Long> firstRanks = firstRanksIn(arguments.text("first-ranks").orElse(""));
    return Plan.forPods(pod -> {
      Long first = firstRanks.get(pod.task().name());
      for (ContainerDraft container : pod.containers()) {
        container.setVariable("MASTER_ADDR", address);
        container.setVariable("MASTER_PORT", Integer.toString(port));
        container.setVariable("WORLD_SIZE", Integer.toString(worldSize));
        if (first != null) {
          container.openPort("pytorchjob-port", port);
          container.setVariable(Ranks.VARIABLE, Long.toString(first + pod.index()));
        }
      }
    });
  }

  private static Map<String, Long> firstRanksIn(String text) {
    Map<String, Long> ranks = new HashMap<>();
    for (String entry : text.isEmpty() ? new String[0] : text.split(",", -1)) {
      if (!entry.matches("[^:]+:\\d{1,9}")) {
        throw new IllegalArgumentException("--first-ranks must be such as master:0,worker:1");
      }
      int colon = entry.indexOf(':');
      ranks.put(entry.substring(0, colon), Long.valueOf(entry.substring(colon + 1)));
    }
    return ranks;
  }
}
