package io.merapi.controllers.plugin.builtin;

import io.merapi.policy.job.Arguments;
import io.merapi.policy.job.ContainerDraft;
import io.merapi.policy.job.JobPlugin;
import io.merapi.policy.job.JobView;
import io.merapi.policy.job.JobView.Task;
import io.merapi.policy.job.Plan;
import java.util.Optional;

/** Tells the master where the workers are. */
final class MpiPlugin implements JobPlugin {
  private static final String HOSTS = "MPI_HOST";

  @Override
  public String name() {
    return "mpi";
  }

  @Override
  public Plan plan(JobView job, Arguments arguments) {
    int port = arguments.port("port", 22);
    Task master =
        arguments
            .task("master")
            .orElseThrow(() ->
                new IllegalArgumentException(
                    "The specified mpi master task was not found; name one with --master"));
    Optional<Task> worker = arguments.task("worker");
    Optional<String> hosts = worker.flatMap(task -> HostLists.forVariable(HOSTS, task.hosts()));
    if (worker.isPresent() && hosts.isEmpty()) {
      arguments.warn(HostLists.leftOut(HOSTS, worker.get()));
    }
    return Plan.forPods(pod -> {
      for (ContainerDraft container : pod.allContainers()) {
        container.openPort("mpijob-port", port);
        if (pod.task().equals(master)) {
          hosts.ifPresent(list -> container.setVariable(HOSTS, list));
        }
      }
    });
  }
}
