package io.merapi.controllers.plugin.builtin;

import io.merapi.policy.job.Arguments;
import io.merapi.policy.job.JobView.Task;
import io.merapi.policy.job.PodDraft;
import java.util.Optional;

/** Numbers a job's masters and then its workers. Other tasks have no rank. */
record Ranks(Optional<Task> master, Optional<Task> worker) {
  static final String VARIABLE = "RANK";

  static Ranks of(Arguments arguments) {
    Optional<Task> master = arguments.task("master");
    return new Ranks(
        master, arguments.task("worker").filter(task -> !master.equals(Optional.of(task))));
  }

  boolean isWorker(PodDraft pod) {
    return worker.equals(Optional.of(pod.task()));
  }

  Optional<String> rankOf(PodDraft pod) {
    if (isWorker(pod)) {
      return Optional.of(Long.toString(replicas(master) + pod.index()));
    }
    return master.filter(pod.task()::equals).map(_ -> Integer.toString(pod.index()));
  }

  long count() {
    return replicas(master) + replicas(worker);
  }

  private static long replicas(Optional<Task> task) {
    return task.map(Task::replicas).orElse(0);
  }
}
