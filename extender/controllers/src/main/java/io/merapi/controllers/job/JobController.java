package io.merapi.controllers.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.bus.Command;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Deferred;
import io.merapi.controllers.base.Facilities;
import io.merapi.controllers.base.Lanes;
import io.merapi.controllers.plugin.JobPlugins;
import io.merapi.kube.Failures;
import io.merapi.kube.Watch;
import io.merapi.kube.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Runs Jobs: it observes one, asks its {@link Lifecycle} for a step, and has that performed. */
public final class JobController implements Controller {
  /** They mostly wait for the API server, and a job whose requests are slow takes only one. */
  private static final int WORKERS = 128;

  /**
   * For each namespace, whose webhooks may be slow. The jobs that have had a setback share as many
   * again.
   */
  private static final int WORKERS_IN_A_LANE = 16;

  /** A gang's pods change together, and one write of the status can tell of them all. */
  private static final Duration GATHERING = Duration.ofMillis(150);

  private final InstantSource clock;
  private final Watch<Job> jobs;
  private final PodIndex pods;
  private final Observer observer;
  private final Performer performer;
  private final Strays strays;
  private final Controller commandFeed;
  private final Map<JobKey, JobMemory> memories = new ConcurrentHashMap<>();
  private final WorkQueue<JobKey> work = new WorkQueue<>("jobs", this::reconcileInTurn);
  private final Lanes<JobKey> lanes = new Lanes<>(WORKERS_IN_A_LANE, work::add);

  private JobController(Facilities facilities, JobPlugins plugins, String defaultScheduler) {
    clock = facilities.clock();
    jobs = facilities.watches().of(Job.class);
    pods = new PodIndex(clock);
    Watch<Pod> podWatch = facilities.watches().of(Pod.class);
    JobMetrics metrics = new JobMetrics(facilities.metrics());
    JobCommands commands = new JobCommands(facilities, job -> work.add(JobKey.of(job)));
    commandFeed =
        Deferred.of(facilities, "Commands for Jobs", List.of(Command.class), commands::follow);
    observer = new Observer(facilities, plugins, defaultScheduler, pods, commands, work::add);
    performer =
        new Performer(
            facilities, plugins, new PodWriter(facilities.client(), podWatch, pods), metrics);
    strays = new Strays(facilities, this::isStray);
    podWatch.listen((before, after) ->
        pods.update(before, after).forEach(job -> work.addAfter(job, GATHERING)));
    jobs.listen((before, after) -> {
      if (after == null) {
        metrics.forget(requireNonNull(before));
      } else {
        metrics.show(after);
      }
      JobKey key = JobKey.of(requireNonNullElse(after, before));
      if (before != null && after != null && isCountedOnly(before, after)) {
        work.addAfter(key, GATHERING);
      } else {
        work.add(key);
      }
    });
  }

  public static Controller of(Facilities facilities, JobPlugins plugins, String defaultScheduler) {
    return Deferred.of(
        facilities,
        "Jobs",
        List.of(Job.class),
        () -> new JobController(facilities, plugins, defaultScheduler));
  }

  @Override
  public void start() {
    commandFeed.start();
    strays.start();
    work.start(WORKERS);
  }

  @Override
  public void close() {
    commandFeed.close();
    strays.close();
    work.close();
  }

  /** Mostly the echo of our own write, which must not start the next at once. */
  private static boolean isCountedOnly(Job before, Job after) {
    return Objects.equals(before.getMetadata().getGeneration(), after.getMetadata().getGeneration())
        && before.getStatus().phase() == after.getStatus().phase();
  }

  private void reconcileInTurn(JobKey key) {
    boolean troubled = Optional.ofNullable(memories.get(key)).map(JobMemory::setback).isPresent();
    lanes.run(troubled ? "" : key.namespace(), key, () -> reconcile(key));
  }

  private void reconcile(JobKey key) {
    Job cached = key.findIn(jobs).orElse(null);
    if (cached == null) {
      forget(key);
      return;
    }
    JobMemory memory = memories.computeIfAbsent(key, _ -> new JobMemory(cached));
    memory.see(cached);
    Observation observed = observer.observe(memory);
    Step step = Lifecycle.step(observed);
    step.wake().ifPresent(time -> wakeAt(key, time));
    if (!observed.expected().isEmpty()
        || step.building().stream().anyMatch(Effect.CreatePods.class::isInstance)) {
      work.addAfter(key, PodIndex.PATIENCE);
    }
    try {
      performer.perform(step, memory);
    } catch (KubernetesClientException failure) {
      if (Failures.isGone(failure)) {
        work.addAfter(key, Duration.ofSeconds(1));
        return;
      }
      throw failure;
    }
    memory.takePutOffWrite().ifPresent(time -> wakeAt(key, time));
    if (!Objects.equals(observed.setback(), memory.setback())) {
      work.addAfter(key, GATHERING);
    } else if (memory.setback() != null) {
      wakeAt(key, memory.nextAttempt());
    }
  }

  private void wakeAt(JobKey key, Instant time) {
    // Far-off times are approached in stages, as a timer counts nanoseconds and the clock can be
    // set.
    work.addAfter(
        key,
        Duration.ofMillis(
            Math.clamp(
                Duration.between(clock.instant(), time).toMillis() + 1,
                1,
                Duration.ofHours(1).toMillis())));
  }

  private void forget(JobKey key) {
    memories.remove(key);
    observer.forget(key);
    pods.stopExpecting(key);
    pods.snapshot(key).members().stream()
        .filter(Member::tracked)
        .map(Member::slot)
        .forEach(slot ->
            strays.review(
                Watch.key(key.namespace(), JobNames.pod(key.name(), slot.task(), slot.index()))));
  }

  private boolean isStray(Pod pod) {
    return JobKey.ownerOf(pod)
        .filter(job -> Slot.of(job.name(), pod.getMetadata().getName()).isPresent())
        .flatMap(job -> job.findIn(jobs))
        .isEmpty();
  }
}
