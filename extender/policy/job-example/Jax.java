import io.merapi.policy.job.Arguments;
import io.merapi.policy.job.ContainerDraft;
import io.merapi.policy.job.JobPlugin;
import io.merapi.policy.job.JobView;
import io.merapi.policy.job.Plan;

/** Gives the workers what jax.distributed.initialize needs. The job must name svc too. */
public final class Jax implements JobPlugin {
  @Override
  public String name() {
    return "jax";
  }

  @Override
  public Plan plan(JobView job, Arguments arguments) {
    int port = arguments.port("port", 1234);
    JobView.Task workers =
        arguments
            .task("worker")
            .orElseThrow(() -> new IllegalArgumentException("name a task with --worker"));
    return Plan.forPods(pod -> {
      if (pod.task().equals(workers)) {
        for (ContainerDraft container : pod.containers()) {
          container.setVariable("COORDINATOR_ADDRESS", workers.host(0) + ":" + port);
          container.setVariable("NUM_PROCESSES", Integer.toString(workers.replicas()));
          container.setVariable("PROCESS_ID", Integer.toString(pod.index()));
        }
      }
    });
  }
}
