package io.merapi.controllers.plugin.builtin;

import io.merapi.policy.job.Arguments;
import io.merapi.policy.job.ContainerDraft;
import io.merapi.policy.job.JobPlugin;
import io.merapi.policy.job.JobView;
import io.merapi.policy.job.Plan;

/** Tells each container the index of its pod. */
final class EnvPlugin implements JobPlugin {

  @Override
  public String name() {
    return "env";
  }

  @Override
  public Plan plan(JobView job, Arguments arguments) {
    return Plan.forPods(pod -> {
      for (ContainerDraft container : pod.allContainers()) {
        container.setVariable("VK_TASK_INDEX", Integer.toString(pod.index()));
        container.setVariable("VC_TASK_INDEX", Integer.toString(pod.index()));
      }
    });
  }
}
