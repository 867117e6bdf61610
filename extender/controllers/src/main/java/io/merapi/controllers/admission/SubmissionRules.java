package io.merapi.controllers.admission;

import io.merapi.api.batch.JobSpec;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueAccess;
import io.merapi.api.scheduling.QueueStatus;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether a queue takes new work. */
record SubmissionRules(QueueTree tree) {
  private static final String PATH = "spec.queue";

  Findings checkJob(Request request, JobSpec spec) {
    String queue = spec.queue();
    Findings findings = check(queue, "job", "unable to find job queue: ");
    if (queue.equals(Queue.ROOT)) {
      findings.fault(PATH, "can not submit job to root queue");
    } else if (tree.find().apply(queue).isPresent()) {
      int children = tree.childrenOf(queue).size();
      if (children > 0) {
        findings.fault(
            PATH,
            "can only submit job to leaf queue, queue `%s` has %d child queues"
                .formatted(queue, children));
      }
    }
    return findings.and(checkAccess(request, queue, spec.priorityClassName()));
  }

  /** Whether the lists of the queue and of those above it let the request's work in. */
  Findings checkAccess(Request request, String queue, @Nullable String priorityClass) {
    return Findings.of(
        QueueAccess.faults(
            name -> tree.find().apply(name).map(QueueAccess::of),
            queue,
            Objects.requireNonNullElse(request.namespace(), ""),
            priorityClass));
  }

  Findings checkPodGroup(String queue) {
    return check(queue, "PodGroup", "unable to find queue: ");
  }

  /**
   * A built-in queue that is missing is about to be created, and one with no state to be opened.
   */
  private Findings check(String name, String kind, String missing) {
    Findings findings = new Findings();
    Optional<Queue> queue = tree.find().apply(name);
    if (queue.isEmpty() && !QueueTree.isBuiltIn(name)) {
      findings.fault(PATH, missing + name);
    }
    queue
        .map(found -> found.getStatus().state())
        .filter(state -> state != QueueStatus.State.OPEN)
        .ifPresent(state ->
            findings.fault(
                PATH,
                "can only submit %s to queue with state `Open`, queue `%s` status is `%s`"
                    .formatted(
                        kind,
                        name,
                        state.name().charAt(0)
                            + state.name().substring(1).toLowerCase(Locale.ROOT))));
    return findings;
  }
}
