package com.example;

import io.merapi.policy.GangView;
import io.merapi.policy.NodeView;
import io.merapi.policy.PolicyProvider;
import io.merapi.policy.SchedulingPolicy;
import io.merapi.policy.TaskView;
import java.util.Map;
import java.util.Optional;

/** A cluster of teams that own some nodes and share the rest. One label names the team. */
public final class Teams implements PolicyProvider {
  /** For the service loader. */
  public Teams() {}

  @Override
  public String name() {
    return "teams";
  }

  @Override
  public SchedulingPolicy create(Map<String, String> arguments) {
    String label = arguments.get("label");
    if (label == null || arguments.size() > 1) {
      throw new IllegalArgumentException("it takes one argument, label");
    }
    return new Rules(label);
  }

  private record Rules(String label)
      implements SchedulingPolicy.Admitter,
          SchedulingPolicy.Filter,
          SchedulingPolicy.Scorer,
          SchedulingPolicy.Ranker,
          SchedulingPolicy.Protector {
    /** Every gang must name its team. */
    @Override
    public Optional<String> refusal(GangView gang) {
      return teamOf(gang).isEmpty()
          ? Optional.of("the PodGroup needs the label " + label)
          : Optional.empty();
    }

    /** No team uses another's nodes. */
    @Override
    public Optional<String> objection(TaskView task, NodeView node) {
      return Optional.ofNullable(node.labels().get(label))
          .filter(owner -> !owner.equals(teamOf(task.gang())))
          .map(_ -> "another team as owner");
    }

    /** A team fills its own nodes before the shared ones. */
    @Override
    public double points(TaskView task, NodeView node, Map<String, Long> used) {
      return teamOf(task.gang()).equals(node.labels().get(label)) ? 200 : 0;
    }

    /** The largest gang goes first. */
    @Override
    public long rank(GangView gang) {
      return -gang.minMember();
    }

    /** A team evicts only its own gangs. */
    @Override
    public boolean spares(GangView victim, GangView claimant) {
      return !teamOf(victim).equals(teamOf(claimant));
    }

    private String teamOf(GangView gang) {
      return gang.labels().getOrDefault(label, "");
    }
  }
}
