package io.merapi.hub.karmada;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.merapi.api.Metadata;
import io.merapi.api.batch.Job;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.training.HyperJob;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.controllers.base.Facilities;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.data.DataSources;
import io.merapi.hub.data.Locality;
import io.merapi.hub.workload.Key;
import io.merapi.kube.Failures;
import io.merapi.kube.Watch;
import io.merapi.translate.Marks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the workloads that take a turn together, and their ResourceBindings. */
final class Parties {
  /** A workload that has not finished, with its binding. */
  record Bound(ResourceBinding binding, Demand demand) {}

  /** Those that go together, and why they may not yet, or null. */
  record Party(@Nullable HasMetadata head, List<Bound> all, @Nullable String obstacle) {}

  private final DataSources data;
  private final Propagator propagator;
  private final Supplier<Resources> offered;
  private final Watch<Job> jobs;
  private final Watch<HyperJob> hyperJobs;
  private final Watch<Deployment> deployments;
  private final Map<Key, ResourceBinding> byWorkload = new ConcurrentHashMap<>();

  Parties(
      Facilities facilities, DataSources data, Propagator propagator, Supplier<Resources> offered) {
    this.data = data;
    this.propagator = propagator;
    this.offered = offered;
    jobs = facilities.watches().of(Job.class);
    hyperJobs = facilities.watches().of(HyperJob.class);
    deployments = facilities.watches().of(Deployment.class);
  }

  /** It hears of each workload that changes, and of the HyperJob that owns it. */
  void listen(Consumer<Key> listener) {
    Stream.of(jobs, hyperJobs, deployments)
        .forEach(watch ->
            watch.listen((before, after) -> {
              HasMetadata object = Objects.requireNonNullElse(after, before);
              listener.accept(Key.of(object));
              ownerOf(object).ifPresent(listener);
            }));
  }

  void note(Key workload, @Nullable ResourceBinding binding) {
    byWorkload.compute(workload, (_, _) -> binding);
  }

  int countIn(String cluster) {
    return (int)
        byWorkload.values().stream()
            .filter(binding -> binding.clusters().contains(cluster))
            .count();
  }

  Party partyOf(Key key) {
    HasMetadata head = find(key).orElse(null);
    List<Key> workloads =
        head instanceof HyperJob job
            ? propagator.partNamesOf(job).stream()
                .map(name -> new Key(Key.Kind.JOB, key.namespace(), name))
                .toList()
            : List.of(key);
    Locality locality = data.of(key);
    String obstacle = locality.obstacle();
    List<Bound> all = new ArrayList<>();
    for (Key each : workloads) {
      ResourceBinding binding = byWorkload.get(each);
      HasMetadata workload = find(each).filter(_ -> headOf(each).equals(key)).orElse(null);
      if (binding == null || workload == null) {
        obstacle = "Karmada has yet to make the ResourceBinding of " + each.name();
        continue;
      }
      Demand demand;
      try {
        demand = Demand.of(workload);
      } catch (IllegalArgumentException unreadable) {
        demand = new Demand(Queue.DEFAULT, null, null, Resources.NONE);
        obstacle = "its templates cannot be read: " + Failures.describe(unreadable);
      }
      if (demand != null) {
        all.add(new Bound(binding, demand));
        obstacle = obstacle == null ? obstacleTo(binding, demand, locality) : obstacle;
      }
    }
    return new Party(head, all, obstacle);
  }

  private @Nullable String obstacleTo(ResourceBinding binding, Demand demand, Locality locality) {
    if (locality.clusters() != null
        && Placements.narrowed(binding.getSpec().path("placement"), locality.clusters())
            .isEmpty()) {
      return "its placement names no cluster that holds its data";
    }
    return demand.amounts().amounts().keySet().stream()
        .filter(resource ->
            offered.get().of(resource) == 0 && !resource.equals(VgpuResources.DEFAULT.percentage()))
        .findFirst()
        .map(resource -> "no cluster has " + Marks.quote(resource))
        .orElse(null);
  }

  /** A Job of a HyperJob is in line as a part of that. */
  Key headOf(Key key) {
    return find(key)
        .flatMap(job ->
            ownerOf(job)
                .flatMap(owner -> hyperJobs.get(owner.namespace(), owner.name()))
                .filter(whole -> propagator.isPartOf(whole, (Job) job)))
        .map(Key::of)
        .orElse(key);
  }

  private static Optional<Key> ownerOf(HasMetadata object) {
    return Metadata.controller(object)
        .filter(owner ->
            object instanceof Job
                && Key.Kind.of(owner.getApiVersion(), owner.getKind())
                    .equals(Optional.of(Key.Kind.HYPERJOB)))
        .map(owner ->
            new Key(Key.Kind.HYPERJOB, object.getMetadata().getNamespace(), owner.getName()));
  }

  private Optional<HasMetadata> find(Key key) {
    Watch<? extends HasMetadata> watch =
        switch (key.kind()) {
          case JOB -> jobs;
          case HYPERJOB -> hyperJobs;
          case DEPLOYMENT -> deployments;
        };
    return watch.get(key.namespace(), key.name()).map(HasMetadata.class::cast);
  }
}
