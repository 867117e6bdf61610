package io.merapi.hub.dispatch;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.Metadata;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.hub.Dispatch;
import io.merapi.api.hub.HubNames;
import io.merapi.api.hub.Part;
import io.merapi.controllers.base.Times;
import io.merapi.hub.data.DataSources;
import io.merapi.hub.member.Contact;
import io.merapi.hub.member.Copies;
import io.merapi.hub.member.Members;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Workload;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes each part's copy agree with what its Dispatch says. */
record Courier(Members members, DataSources data, String hubId, InstantSource clock) {
  /**
   * A hold is renewed halfway, which leaves as much for the difference between two clusters'
   * clocks.
   */
  private static final Duration HOLD = Duration.ofMinutes(4);

  /** Returns why the member will not have the copy, if it will not. Any other failure is thrown. */
  Optional<String> deliver(
      @Nullable Workload workload, Dispatch dispatch, Part part, Sighting seen) {
    Copies copies = members.copiesIn(part.member()).orElse(null);
    Job copy = seen.copy();
    if (copies == null
        || seen.contact() != Contact.CONNECTED
        || part.stage() == Part.Stage.WAITING) {
      return Optional.empty();
    }
    if (part.stage() == Part.Stage.WITHDRAWING) {
      Optional.ofNullable(copy).ifPresent(copies::delete);
    } else if (workload != null && workload.canMake(part) && !part.hasFinished()) {
      if (copy != null) {
        align(copies, copy, wanted(workload, dispatch, part), part);
      } else if (part.awaitsItsStart()) {
        return create(copies, wanted(workload, dispatch, part), dispatch, part);
      }
    }
    return Optional.empty();
  }

  /** A Job that has been scaled up gets no more pods than it has been granted. */
  private Job wanted(Workload workload, Dispatch dispatch, Part part) {
    Map<String, Integer> replicas = new TreeMap<>(part.replicas());
    if (workload.key().kind() == Key.Kind.JOB) {
      workload
          .templateOf(part)
          .replicas()
          .forEach((task, count) ->
              replicas.computeIfPresent(task, (_, granted) -> Math.min(granted, count)));
    }
    Job job = workload.jobOf(part.resized(replicas), dispatch.getSpec().parts());
    job.getMetadata().getLabels().put(HubNames.HUB, hubId);
    job.getMetadata().getAnnotations().put(HubNames.DISPATCH, Token.of(dispatch, part).toString());
    return job;
  }

  private Optional<String> create(Copies copies, Job copy, Dispatch dispatch, Part part) {
    data.of(
            Key.parse(dispatch.getMetadata().getNamespace(), dispatch.getMetadata().getName())
                .orElseThrow())
        .steer(copy, part.member());
    if (part.stage() == Part.Stage.HELD) {
      copy.getMetadata()
          .getAnnotations()
          .put(HubNames.HELD_UNTIL, Times.format(clock.instant().plus(HOLD)));
    }
    try {
      copies.create(copy);
      return Optional.empty();
    } catch (KubernetesClientException failure) {
      if (Failures.isConflict(failure)) {
        return copies
            .fetch(copy.getMetadata().getNamespace(), part.name())
            .flatMap(other -> clashWith(other, dispatch));
      }
      if (isRefusal(failure)) {
        return Optional.of("it refuses %s: %s".formatted(part.name(), Failures.describe(failure)));
      }
      throw failure;
    }
  }

  /** One of the same workload is this very copy, or an old one on its way out. */
  private Optional<String> clashWith(Job other, Dispatch dispatch) {
    String name = other.getMetadata().getName();
    return hubId.equals(Metadata.labels(other).get(HubNames.HUB))
        ? Token.on(other)
            .filter(_ -> !other.isMarkedForDeletion())
            .map(Token::dispatch)
            .filter(owner -> !owner.equals(dispatch.getMetadata().getName()))
            .map(owner -> "it has a Job %s already, of Dispatch %s".formatted(name, owner))
        : Optional.of("it has a Job %s of its own".formatted(name));
  }

  static boolean isRefusal(KubernetesClientException failure) {
    return List.of(400, 403, 404, 413, 422).contains(Failures.code(failure));
  }

  /** Only what a Job's owner may change. What the member has added to the copy stays. */
  private void align(Copies copies, Job copy, Job wanted, Part part) {
    MergePatch<Job> patch =
        MergePatch.of(copy).annotate(List.of(HubNames.HELD_UNTIL), holdOf(copy, part));
    Metadata.labels(wanted)
        .forEach((name, value) ->
            patch.change(Metadata.labels(copy).get(name), value, "metadata", "labels", name));
    patch.annotate(
        List.copyOf(Metadata.annotations(wanted).keySet()), Metadata.annotations(wanted));
    if (!patch.isEmpty()) {
      Failures.unlessGone(() -> patch.apply(copies.client()));
      return;
    }
    JobSpec from = copy.getSpec();
    JobSpec to = wanted.getSpec();
    List<TaskSpec> tasks =
        from.tasks().stream()
            .map(task -> to.task(task.name()).map(size -> resized(task, size)).orElse(task))
            .toList();
    patch
        .change(from.minAvailable(), to.minAvailable(), "spec", "minAvailable")
        .change(from.priorityClassName(), to.priorityClassName(), "spec", "priorityClassName");
    if (!tasks.equals(from.tasks())) {
      patch.set(tasks, "spec", "tasks");
    }
    if (!patch.isEmpty()) {
      Failures.unlessGone(() -> patch.ifUnchanged().apply(copies.client()));
    }
  }

  private Map<String, String> holdOf(Job copy, Part part) {
    Instant now = clock.instant();
    return part.stage() == Part.Stage.HELD
        ? Map.of(
            HubNames.HELD_UNTIL,
            Times.format(
                Metadata.annotation(copy, HubNames.HELD_UNTIL)
                    .flatMap(Times::parse)
                    .filter(until -> until.isAfter(now.plus(HOLD.dividedBy(2))))
                    .orElse(now.plus(HOLD))))
        : Map.of();
  }

  private static TaskSpec resized(TaskSpec task, TaskSpec size) {
    return task.replicas() == size.replicas() && task.minimum() == size.minimum()
        ? task
        : new TaskSpec(
            task.name(),
            size.replicas(),
            size.minimum(),
            task.maxRetry(),
            task.template(),
            task.policies(),
            task.topologyPolicy(),
            task.dependsOn(),
            task.partitionPolicy());
  }
}
