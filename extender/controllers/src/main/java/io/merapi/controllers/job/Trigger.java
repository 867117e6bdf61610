package io.merapi.controllers.job;

import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobAction;
import io.merapi.api.batch.JobEvent;
import io.merapi.controllers.base.Times;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * An action that a policy calls for at some time, and why.
 *
 * @param slots the pods to which the event happened
 * @param free an eviction of Merapi's caused it, so a restart spends no retry
 */
record Trigger(Instant due, JobEvent event, JobAction action, Slots slots, boolean free) {
  private static final String FREE = "free";

  /** Bad text gives an {@link IllegalArgumentException}. */
  static Trigger parse(String text) {
    String[] words = text.split(" ", -1);
    Supplier<IllegalArgumentException> bad =
        () -> new IllegalArgumentException("'%s' is not a timer".formatted(text));
    if (words.length < 4 || Slots.parse(words[3]).isEmpty()) {
      throw bad.get();
    }
    return new Trigger(
        Times.parse(words[0]).orElseThrow(bad),
        Stream.of(JobEvent.values())
            .filter(event -> event.toString().equals(words[1]))
            .findFirst()
            .orElseThrow(bad),
        JobAction.parse(words[2]).orElseThrow(bad),
        Slots.parse(words[3]),
        List.of(words).contains(FREE));
  }

  Trigger forSlots(Slots others) {
    return new Trigger(due, event, action, others, free);
  }

  /** Such as "PodFailed of pod train-worker-1 and 2 more". */
  String cause(Job job) {
    return switch (event) {
      case UNKNOWN -> "Unknown: a part of the gang runs, and the rest cannot be placed";
      case TASK_COMPLETED, TASK_FAILED ->
          "%s of task %s".formatted(event, String.join(", ", slots.byTask().keySet()));
      default ->
          "%s of pod %s%s"
              .formatted(
                  event,
                  slots.stream().findFirst().orElseThrow().podName(job),
                  slots.size() > 1 ? " and %d more".formatted(slots.size() - 1) : "");
    };
  }

  @Override
  public String toString() {
    return "%s %s %s %s%s"
        .formatted(Times.format(due), event, action, slots, free ? " " + FREE : "");
  }
}
