package io.merapi.controllers.owner;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.Metadata;
import io.merapi.api.batch.Job;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Facilities;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import io.merapi.kube.WorkQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Carries out the plans for the owners of one kind.
 *
 * <p>No job is made twice or ends unseen. Its name is fixed, so while it exists it cannot be made
 * again. A finalizer keeps it until the owner's status has its end. And nothing is written on the
 * strength of a cached owner, whose status may be older than that.
 */
public final class OwnerLoop<O extends CustomResource<?, S>, S> implements Controller {
  /** They mostly wait. A refusal by admission can take seconds, and must hold up no other owner. */
  private static final int WORKERS = 64;

  private static final int LONGEST_MESSAGE = 2048;

  /** Timers do not follow the wall clock when it is set. */
  private static final Duration LONGEST_SLEEP = Duration.ofMinutes(5);

  /** A refusal may be worded anew each time, and the echo of our message must not retry at once. */
  private static final Duration AFTER_ECHO = Duration.ofSeconds(5);

  private final Facilities facilities;
  private final KubernetesClient client;
  private final Class<O> kind;
  private final JobOwner<O, S> behaviour;
  private final Tracking tracking;
  private final Watch<O> owners;
  private final OwnedJobs jobs;
  private final WorkQueue<String> work;

  public OwnerLoop(Facilities facilities, Class<O> kind, JobOwner<O, S> behaviour) {
    this.facilities = facilities;
    this.kind = kind;
    this.behaviour = behaviour;
    client = facilities.client();
    tracking = Tracking.by(kind);
    work = new WorkQueue<>(HasMetadata.getPlural(kind), this::handle);
    jobs = new OwnedJobs(client, kind, tracking);
    owners = facilities.watches().of(kind);
    owners.listen((before, after) -> {
      String key = Watch.key(requireNonNullElse(after, before));
      if (before != null && after != null && isEcho(before, after)) {
        work.addAfter(key, AFTER_ECHO);
      } else {
        work.add(key);
      }
    });
    facilities
        .watches()
        .of(Job.class)
        .listen((before, after) -> jobs.change(before, after).forEach(work::add));
  }

  /** Plans again for the owner of that key. Never blocks. */
  public void wake(String key) {
    work.add(key);
  }

  @Override
  public void start() {
    work.start(WORKERS);
  }

  @Override
  public void close() {
    work.close();
  }

  /** Whether the message has changed, and nothing that a plan goes by. */
  static boolean isEcho(CustomResource<?, ?> before, CustomResource<?, ?> after) {
    return !Metadata.annotation(before, JobOwner.MESSAGE)
            .equals(Metadata.annotation(after, JobOwner.MESSAGE))
        && groundsOfPlans(before).equals(groundsOfPlans(after));
  }

  private static List<Object> groundsOfPlans(CustomResource<?, ?> owner) {
    Map<String, String> annotations = new HashMap<>(Metadata.annotations(owner));
    annotations.remove(JobOwner.MESSAGE);
    return List.of(owner.getSpec(), owner.getStatus(), annotations, owner.isMarkedForDeletion());
  }

  private void handle(String key) {
    boolean idle =
        owners
            .get(key)
            .map(cached -> new Turn(cached).isIdle())
            .orElseGet(() -> jobs.of(key, List.of()).stream().noneMatch(tracking::holds));
    if (idle) {
      return;
    }
    String namespace = key.substring(0, key.indexOf('/'));
    Optional<O> current =
        Optional.of(key.substring(namespace.length() + 1))
            .filter(name -> !name.equals(OwnedJobs.NO_OWNER))
            .map(name -> client.resources(kind).inNamespace(namespace).withName(name).get());
    if (current.isPresent()) {
      unlessGone(new Turn(current.get())::take);
    } else {
      var failures = new Attempts();
      jobs.of(key, List.of()).forEach(job -> failures.attempt(() -> tracking.release(client, job)));
      failures.throwFirst();
    }
  }

  /** The watch will tell of the deletion. */
  private static void unlessGone(Runnable write) {
    try {
      write.run();
    } catch (KubernetesClientException failure) {
      if (!Failures.isGone(failure)) {
        throw failure;
      }
    }
  }

  /** One plan for one owner. */
  private final class Turn {
    private final O owner;
    private final String key;
    private final Plan<S> plan;
    private final List<Job> done;
    private final List<Job> untracked;
    private final List<Notice> obstacles;
    private final Attempts attempts = new Attempts();

    Turn(O owner) {
      this.owner = owner;
      key = Watch.key(owner);
      List<Job> all = jobs.of(key, behaviour.unfinishedJobs(owner.getStatus()));
      plan = behaviour.plan(owner, all.stream().filter(this::isOwn).toList());
      done = all.stream().filter(job -> tracking.holds(job) && !isAwaited(job)).toList();
      untracked = all.stream().filter(job -> !tracking.holds(job) && isAwaited(job)).toList();
      obstacles = new ArrayList<>(plan.obstacles());
      if (plan.wake() != null) {
        Duration sleep = Duration.between(facilities.clock().instant(), plan.wake());
        work.addAfter(key, sleep.compareTo(LONGEST_SLEEP) < 0 ? sleep : LONGEST_SLEEP);
      }
    }

    boolean isIdle() {
      return plan.status().equals(owner.getStatus())
          && done.isEmpty()
          && untracked.isEmpty()
          && plan.delete().isEmpty()
          && plan.create().isEmpty()
          && message().equals(oldMessage());
    }

    void take() {
      untracked.forEach(job -> attempts.attempt(() -> tracking.adopt(client, job)));
      if (!plan.status().equals(owner.getStatus())) {
        writeStatus();
        behaviour.recorded(owner, plan.status());
        plan.news().forEach(this::tell);
      }
      // A job that is to make way for a new one must have gone first.
      boolean roomMade = true;
      for (Job job : plan.delete()) {
        roomMade &= attempts.attempt(() -> delete(job)) || job.getStatus().phase().finished();
      }
      done.forEach(job -> attempts.attempt(() -> tracking.release(client, job)));
      if (roomMade) {
        plan.create().forEach(job -> attempts.attempt(() -> create(job)));
      }
      attempts.attempt(this::showObstacles);
      attempts.throwFirst();
    }

    private void writeStatus() {
      try {
        MergePatch.of(owner)
            .ifUnchanged()
            .change(owner.getStatus(), plan.status(), "status")
            .applyToStatus(client);
      } catch (KubernetesClientException refusal) {
        if (Failures.code(refusal) > 0
            && !Failures.isConflict(refusal)
            && !Failures.isGone(refusal)) {
          obstacles.add(
              Notice.warning(
                  "FailedUpdate",
                  "Cannot write the status, so no job is made or let go: "
                      + Failures.describe(refusal)));
          attempts.attempt(this::showObstacles);
        }
        throw refusal;
      }
    }

    /** Whether its end is yet to come, and must be seen. */
    private boolean isAwaited(Job job) {
      return isOwn(job) && !job.isMarkedForDeletion() && !job.getStatus().phase().finished();
    }

    private boolean isOwn(Job job) {
      return Metadata.controller(job)
          .filter(reference -> owner.getMetadata().getUid().equals(reference.getUid()))
          .isPresent();
    }

    private void create(Job job) {
      String name = job.getMetadata().getName();
      job.getMetadata().setNamespace(owner.getMetadata().getNamespace());
      job.getMetadata()
          .setOwnerReferences(
              List.of(
                  new OwnerReference(
                      owner.getApiVersion(),
                      true,
                      true,
                      owner.getKind(),
                      owner.getMetadata().getName(),
                      owner.getMetadata().getUid())));
      job.addFinalizer(tracking.finalizer());
      jobs.expect(key, name);
      try {
        client.resource(job).create();
        tell(Notice.normal(behaviour.creationReason(), "Created job " + name));
      } catch (KubernetesClientException refusal) {
        obstacles.add(
            Failures.isConflict(refusal)
                ? Notice.warning(
                    "ForeignJob",
                    "Cannot create job %s while another job has that name".formatted(name))
                : Notice.warning(
                    "FailedCreate",
                    "Cannot create job %s: %s".formatted(name, Failures.describe(refusal))));
        throw refusal;
      }
    }

    /** The lock spares a job that has finished, or been made anew, since it was seen. */
    private void delete(Job job) {
      String name = job.getMetadata().getName();
      try {
        if (!client.resource(job).lockResourceVersion().delete().isEmpty()) {
          tell(Notice.normal("SuccessfulDelete", "Deleted job " + name));
        }
      } catch (KubernetesClientException refusal) {
        if (!Failures.isConflict(refusal)) {
          obstacles.add(
              Notice.warning(
                  "FailedDelete",
                  "Cannot delete job %s: %s".formatted(name, Failures.describe(refusal))));
        }
        throw refusal;
      }
    }

    private void showObstacles() {
      String message = message();
      if (!message.equals(oldMessage())) {
        MergePatch.of(owner)
            .set(message.isEmpty() ? null : message, "metadata", "annotations", JobOwner.MESSAGE)
            .apply(client);
        obstacles.stream()
            .filter(notice -> !oldMessage().contains(notice.message()))
            .forEach(this::tell);
      }
    }

    private String message() {
      String text = obstacles.stream().map(Notice::message).collect(Collectors.joining("\n"));
      return text.codePoints()
          .limit(LONGEST_MESSAGE)
          .mapToObj(Character::toString)
          .collect(Collectors.joining());
    }

    private String oldMessage() {
      return Metadata.annotation(owner, JobOwner.MESSAGE).orElse("");
    }

    private void tell(Notice notice) {
      if (notice.warning()) {
        facilities.events().warning(owner, notice.reason(), notice.message());
      } else {
        facilities.events().normal(owner, notice.reason(), notice.message());
      }
    }
  }
}
