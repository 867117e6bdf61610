package io.merapi.hub.karmada;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.merapi.api.Metadata;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.hub.Part;
import io.merapi.api.training.HyperJob;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Facilities;
import io.merapi.hub.workload.HyperJobReading;
import io.merapi.hub.workload.HyperJobStatuses;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Note;
import io.merapi.hub.workload.Workload;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Requests;
import io.merapi.kube.Watch;
import io.merapi.kube.WorkQueue;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives each part of a HyperJob a Job and a PropagationPolicy, under the names that Volcano Global
 * does.
 */
final class Propagator implements Controller {
  private static final ResourceDefinitionContext POLICIES =
      new ResourceDefinitionContext.Builder()
          .withGroup("policy.karmada.io")
          .withVersion("v1alpha1")
          .withKind("PropagationPolicy")
          .withPlural("propagationpolicies")
          .withNamespaced(true)
          .build();

  private final Facilities facilities;
  private final String schedulerName;
  private final Function<Key, @Nullable String> reasons;
  private final Watch<HyperJob> hyperJobs;
  private final Watch<Job> jobs;
  private final Cache<String, Workload> readings =
      CacheBuilder.newBuilder().expireAfterAccess(Duration.ofMinutes(10)).build();
  private final WorkQueue<String> work = new WorkQueue<>("hyperjobs", this::reconcile);

  Propagator(Facilities facilities, String schedulerName, Function<Key, @Nullable String> reasons) {
    this.facilities = facilities;
    this.schedulerName = schedulerName;
    this.reasons = reasons;
    hyperJobs = facilities.watches().of(HyperJob.class);
    jobs = facilities.watches().of(Job.class);
    hyperJobs.listen(
        (before, after) -> work.add(Watch.key(Objects.requireNonNullElse(after, before))));
    jobs.listen((before, after) -> {
      Job job = Objects.requireNonNullElse(after, before);
      Optional.ofNullable(Metadata.labels(job).get(HyperJob.NAME))
          .ifPresent(name -> work.add(Watch.key(job.getMetadata().getNamespace(), name)));
    });
  }

  @Override
  public void start() {
    work.start(4);
  }

  @Override
  public void close() {
    work.close();
  }

  void review(Key key) {
    if (key.kind() == Key.Kind.HYPERJOB) {
      work.add(Watch.key(key.namespace(), key.name()));
    }
  }

  List<String> partNamesOf(HyperJob job) {
    return read(job).parts().stream().map(Part::name).toList();
  }

  /** Anyone can write an owner reference, so the queue must agree too. */
  boolean isPartOf(HyperJob whole, Job job) {
    Workload workload = read(whole);
    return Metadata.controller(job)
            .filter(owner -> owner.getUid().equals(whole.getMetadata().getUid()))
            .isPresent()
        && partNamesOf(whole).contains(job.getMetadata().getName())
        && workload.firstSpec().queue().equals(job.getSpec().queue());
  }

  private Workload read(HyperJob job) {
    String version = job.getMetadata().getUid() + "/" + job.getMetadata().getGeneration();
    return readings
        .asMap()
        .computeIfAbsent(version, _ -> new HyperJobReading(job, schedulerName, true).workload())
        .of(job);
  }

  private void reconcile(String key) {
    HyperJob job = hyperJobs.get(key).orElse(null);
    if (job == null || job.isMarkedForDeletion() || job.getStatus().hasEnded()) {
      return;
    }
    Workload workload = read(job);
    SequencedMap<Part, JobStatus> statuses = new LinkedHashMap<>();
    String trouble = null;
    for (Part part : workload.parts()) {
      Optional<Job> made = jobs.get(job.getMetadata().getNamespace(), part.name());
      boolean isOwn = made.filter(found -> isPartOf(job, found)).isPresent();
      statuses.put(part, isOwn ? made.orElseThrow().getStatus() : JobStatus.EMPTY);
      if (!isOwn && trouble == null) {
        trouble =
            made.isPresent()
                ? "there is another Job " + part.name()
                : make(workload, part).orElse(null);
      }
    }
    String wait = trouble != null ? trouble : reasons.apply(Key.of(job));
    Note note =
        workload.faults().isEmpty()
            ? wait == null
                ? new Note(Note.DISPATCHED, "its parts are left to Karmada")
                : new Note(Note.WAITING, wait)
            : new Note(Note.INVALID, workload.faultsInWords());
    MergePatch<HyperJob> patch =
        MergePatch.of(job)
            .change(
                job.getStatus(),
                HyperJobStatuses.of(workload, statuses, note, facilities.clock().instant()),
                "status");
    if (!patch.isEmpty()) {
      Failures.unlessGone(() -> patch.ifUnchanged().applyToStatus(facilities.client()));
    }
    if (trouble != null) {
      work.addAfter(key, Duration.ofSeconds(10));
    }
  }

  /** The policy comes first, so a Job that exists has one. Returns why it cannot be made. */
  private Optional<String> make(Workload workload, Part part) {
    Job job = workload.jobOf(part, workload.parts());
    job.getMetadata().setOwnerReferences(List.of(Metadata.controlledBy(workload.object())));
    GenericKubernetesResource policy = policyFor(job, workload.templateOf(part).clusters());
    for (Runnable creation :
        List.<Runnable>of(
            () ->
                facilities.client().genericKubernetesResources(POLICIES).resource(policy).create(),
            () -> Requests.create(facilities.client(), job))) {
      try {
        creation.run();
      } catch (KubernetesClientException failure) {
        if (!Failures.isConflict(failure)) {
          return Optional.of(
              "%s cannot be made: %s".formatted(part.name(), Failures.describe(failure)));
        }
      }
    }
    return Optional.empty();
  }

  /** One cluster takes the whole Job. */
  private static GenericKubernetesResource policyFor(Job job, Set<String> clusters) {
    Map<String, Object> placement = new HashMap<>();
    placement.put(
        "replicaScheduling",
        Map.of("replicaSchedulingType", "Divided", "replicaDivisionPreference", "Aggregated"));
    placement.put(
        "spreadConstraints",
        List.of(Map.of("spreadByField", "cluster", "minGroups", 1, "maxGroups", 1)));
    if (!clusters.isEmpty()) {
      placement.put("clusterAffinity", Map.of("clusterNames", clusters));
    }
    ObjectMeta metadata = job.getMetadata();
    return new GenericKubernetesResourceBuilder()
        .withApiVersion(POLICIES.getGroup() + "/" + POLICIES.getVersion())
        .withKind(POLICIES.getKind())
        .withNewMetadata()
        .withNamespace(metadata.getNamespace())
        .withName(metadata.getName())
        .addToLabels(HyperJob.NAME, metadata.getLabels().get(HyperJob.NAME))
        .withOwnerReferences(metadata.getOwnerReferences())
        .endMetadata()
        .addToAdditionalProperties(
            "spec",
            Map.of(
                "propagateDeps",
                true,
                "resourceSelectors",
                List.of(
                    Map.of(
                        "apiVersion",
                        job.getApiVersion(),
                        "kind",
                        job.getKind(),
                        "name",
                        metadata.getName())),
                "placement",
                placement))
        .build();
  }
}
