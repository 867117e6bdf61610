package io.merapi.controllers.job;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.merapi.api.Fault;
import io.merapi.api.Metadata;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.controllers.admission.JobDefaults;
import io.merapi.controllers.admission.JobRules;
import io.merapi.controllers.base.Facilities;
import io.merapi.controllers.plugin.JobPlugins;
import io.merapi.kube.Failures;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers a job's {@link Observation} from the caches, and tells when one may have changed. */
final class Observer {
  private final Facilities facilities;
  private final JobPlugins plugins;
  private final String defaultScheduler;
  private final PodIndex pods;
  private final JobCommands commands;
  private final Watch<PodGroup> groups;
  private final Watch<PersistentVolumeClaim> claims;
  private final Watch<PriorityClass> priorities;
  private final Map<String, Set<JobKey>> awaitingClaim = new ConcurrentHashMap<>();

  Observer(
      Facilities facilities,
      JobPlugins plugins,
      String defaultScheduler,
      PodIndex pods,
      JobCommands commands,
      Consumer<JobKey> wake) {
    this.facilities = facilities;
    this.plugins = plugins;
    this.defaultScheduler = defaultScheduler;
    this.pods = pods;
    this.commands = commands;
    Watches watches = facilities.watches();
    Watch<Job> jobs = watches.of(Job.class);
    groups = watches.of(PodGroup.class);
    claims = watches.of(PersistentVolumeClaim.class);
    priorities = watches.of(PriorityClass.class);
    groups.listen((before, after) -> {
      PodGroup group = requireNonNullElse(after, before);
      JobKey.ownerOf(group).or(() -> jobs.get(Watch.key(group)).map(JobKey::of)).ifPresent(wake);
    });
    claims.listen((_, claim) -> {
      if (claim != null) {
        Optional.ofNullable(awaitingClaim.remove(Watch.key(claim)))
            .ifPresent(waiting -> waiting.forEach(wake));
      }
    });
  }

  Observation observe(JobMemory memory) {
    JobMemory.Reading reading = memory.read(this::read);
    Job job = memory.defaulted();
    PodIndex.Snapshot snapshot = pods.snapshot(JobKey.of(job));
    return new Observation(
        job,
        reading.faults(),
        reading.needs(),
        snapshot.members(),
        snapshot.expected(),
        groupOf(job).orElse(null),
        Claims.names(job).stream().filter(name -> isMissing(job, name)).collect(Collectors.toSet()),
        commands.next(job).orElse(null),
        memory.setback(),
        facilities.clock().instant());
  }

  void forget(JobKey job) {
    awaitingClaim.keySet().forEach(claim -> stopAwaiting(claim, job));
  }

  /** A job can get past admission: while that is off, or before it was installed. */
  private JobMemory.Reading read(Job stored) {
    Job job = JobDefaults.applied(stored, defaultScheduler);
    List<Fault> faults = JobRules.faults(job, plugins);
    List<TaskNeeds> needs = List.of();
    try {
      if (faults.isEmpty()) {
        needs =
            TaskNeeds.of(
                job.getSpec(), name -> priorities.get(name).map(PriorityClass::getValue).orElse(0));
      }
    } catch (IllegalArgumentException unreadable) {
      faults = List.of(new Fault("spec.tasks", Failures.describe(unreadable)));
    }
    return new JobMemory.Reading(
        stored.getMetadata().getGeneration(),
        Metadata.annotations(stored),
        job.getSpec(),
        faults,
        needs);
  }

  private Optional<PodGroup> groupOf(Job job) {
    return groups
        .get(job.getMetadata().getNamespace(), JobNames.podGroup(job))
        .or(() -> groups.get(Watch.key(job)))
        .filter(group ->
            Metadata.controller(group).isEmpty()
                || JobKey.ownerOf(group).equals(Optional.of(JobKey.of(job))));
  }

  /** Signs up before it looks, so that a claim that comes just then is not missed. */
  private boolean isMissing(Job job, String name) {
    String claim = Watch.key(job.getMetadata().getNamespace(), name);
    awaitingClaim.merge(
        claim,
        Set.of(JobKey.of(job)),
        (some, more) -> Stream.concat(some.stream(), more.stream()).collect(Collectors.toSet()));
    if (claims.get(claim).isEmpty()) {
      return true;
    }
    stopAwaiting(claim, JobKey.of(job));
    return false;
  }

  private void stopAwaiting(String claim, JobKey job) {
    awaitingClaim.computeIfPresent(
        claim,
        (_, jobs) -> {
          Set<JobKey> rest =
              jobs.stream().filter(other -> !other.equals(job)).collect(Collectors.toSet());
          return rest.isEmpty() ? null : rest;
        });
  }
}
