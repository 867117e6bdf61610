package io.merapi.controllers.plugin.builtin;

import io.merapi.policy.job.Arguments;
import io.merapi.policy.job.JobPlugin;
import io.merapi.policy.job.JobView;
import io.merapi.policy.job.Plan;

/** Gives each pod the rank that Ascend's collective library reads. */
final class HcclRankPlugin implements JobPlugin {
  private static final String ANNOTATION = "hccl/rankIndex";

  @Override
  public String name() {
    return "hcclrank";
  }

  @Override
  public Plan plan(JobView job, Arguments arguments) {
    Ranks ranks = Ranks.of(arguments);
    return Plan.forPods(pod ->
        pod.annotation(ANNOTATION)
            .filter(rank -> !rank.isEmpty())
            .or(() ->
                pod.containers().stream()
                    .flatMap(container -> container.variable(Ranks.VARIABLE).stream())
                    .filter(rank -> rank.matches("[0-9]+"))
                    .findFirst())
            .or(() -> ranks.rankOf(pod))
            .ifPresent(rank -> pod.annotate(ANNOTATION, rank)));
  }
}
