package io.merapi.cli.scenario;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.PodGroupNames;
import io.merapi.api.PodPhases;
import io.merapi.api.SchedulerNames;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.scheduling.NetworkTopology;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupSpec;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.schema.Absent;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.cli.document.Json;
import io.merapi.cli.scenario.Documents.Document;
import io.merapi.translate.JobGroups;
import io.merapi.translate.Pods;
import io.merapi.translate.TemplatePods;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Stands in for the controllers and for admission: it gives workloads their pods and PodGroups. */
final class Controllers {
  private static final Map<String, String> SIZE_FIELDS =
      Map.of(
          "apps/v1 Deployment",
          "replicas",
          "apps/v1 ReplicaSet",
          "replicas",
          "apps/v1 StatefulSet",
          "replicas",
          "batch/v1 Job",
          "parallelism");

  /** Nothing in these bears on where a pod goes. */
  private static final Set<String> IRRELEVANT =
      Set.of(
          "ConfigMap",
          "Secret",
          "Service",
          "ServiceAccount",
          "Role",
          "RoleBinding",
          "ClusterRole",
          "ClusterRoleBinding",
          "NetworkPolicy");

  private static final int MOST_PODS = 100_000;

  private final Store store;
  private final List<String> schedulerNames;
  private final Consumer<String> warnings;
  private final Map<String, Class<? extends HasMetadata>> types = new HashMap<>();

  /** By kind, namespace and name. They wait until no later one can replace them. */
  private final Map<List<String>, Document> workloads = new LinkedHashMap<>();

  /** By the uid of each owner that is not stored. */
  private final Map<String, Map<String, String>> annotationsOfOwners = new HashMap<>();

  Controllers(Store store, List<String> schedulerNames, Consumer<String> warnings) {
    this.store = store;
    this.schedulerNames = schedulerNames;
    this.warnings = warnings;
    Stream.concat(Translation.kinds().stream(), Stream.of(Job.class))
        .forEach(type ->
            types.put(HasMetadata.getApiVersion(type) + " " + HasMetadata.getKind(type), type));
  }

  void apply(Document document) {
    Class<? extends HasMetadata> type = types.get(document.kind());
    if (type != null) {
      HasMetadata object = store.read(document, document.object(), type);
      if ((object instanceof Pod pod && pod.getSpec() == null)
          || (object instanceof Job job && job.getSpec().replicas() > MOST_PODS)) {
        throw document.fault("it has no spec, or more than %d pods".formatted(MOST_PODS));
      }
      store.put(object);
    } else if (SIZE_FIELDS.containsKey(document.kind())) {
      JsonNode object = document.object();
      String name = Json.name(object);
      String namespace = Json.namespace(object).isEmpty() ? "default" : Json.namespace(object);
      workloads.put(
          List.of(document.kind(), namespace, name.isEmpty() ? "#" + workloads.size() : name),
          document);
    } else if (!IRRELEVANT.contains(Json.text(document.object(), "kind"))) {
      warnings.accept(document.fault("it is left out, as this kind is not simulated").getMessage());
    }
  }

  /** Call once all documents are applied. */
  void run() {
    // A saved workload may come with what its controller has made of it already.
    Set<String> servedUids =
        Stream.concat(
                store.all(Pod.class).stream().map(Pod::getMetadata),
                workloads.values().stream().map(this::metadataOf))
            .flatMap(metadata -> Absent.asEmpty(metadata.getOwnerReferences()).stream())
            .map(OwnerReference::getUid)
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
    workloads.values().stream()
        .filter(workload -> !servedUids.contains(metadataOf(workload).getUid()))
        .forEach(this::replicate);
    Set<String> groupsWithPods =
        store.all(Pod.class).stream().map(Controllers::groupKeyOf).collect(Collectors.toSet());
    store.all(Job.class).forEach(job -> expand(job, groupsWithPods));
    store.all(Pod.class).forEach(this::admit);
    store.addQueueIfAbsent(Queue.DEFAULT);
  }

  private ObjectMeta metadataOf(Document workload) {
    return store.read(workload, workload.object().path("metadata"), ObjectMeta.class);
  }

  private void replicate(Document document) {
    JsonNode spec = document.object().path("spec");
    JsonNode size = spec.path(Objects.requireNonNull(SIZE_FIELDS.get(document.kind())));
    if (!spec.path("template").path("spec").isObject()
        || !(size.isMissingNode() || (size.isInt() && size.intValue() <= MOST_PODS))) {
      throw document.fault("it needs a pod template, and a size of at most " + MOST_PODS);
    }
    ObjectMeta own = metadataOf(document);
    String uid =
        Objects.requireNonNullElse(own.getName(), "unnamed") + "-" + annotationsOfOwners.size();
    annotationsOfOwners.put(uid, Absent.asEmpty(own.getAnnotations()));
    for (int index = 0; index < size.asInt(1); index++) {
      PodTemplateSpec template = store.read(document, spec.path("template"), PodTemplateSpec.class);
      Pod pod = new Pod();
      pod.setSpec(template.getSpec());
      pod.setMetadata(Objects.requireNonNullElseGet(template.getMetadata(), ObjectMeta::new));
      pod.getMetadata().setNamespace(own.getNamespace());
      pod.getMetadata().setName(own.getName() + "-" + index);
      pod.getMetadata()
          .setOwnerReferences(
              List.of(
                  new OwnerReferenceBuilder()
                      .withController(true)
                      .withName(own.getName())
                      .withUid(uid)
                      .build()));
      store.put(pod);
    }
  }

  /** In a snapshot, a Job has its PodGroup already, and its pods too once it has been admitted. */
  private void expand(Job job, Set<String> groupsWithPods) {
    JobExpansion expansion = new JobExpansion(job);
    String namespace = job.getMetadata().getNamespace();
    Optional<PodGroup> stored =
        Stream.of(JobNames.podGroup(job), job.getMetadata().getName())
            .flatMap(name -> store.find(PodGroup.class, namespace, name).stream())
            .findFirst();
    PodGroup group = stored.orElseGet(() -> JobGroups.of(job));
    if (!expansion.isActive()
        || groupsWithPods.contains(namespace + "/" + group.getMetadata().getName())) {
      return;
    }
    if (expansion.hasDependencies()) {
      warnings.accept(
          Store.titleOf(job) + ": dependsOn is not simulated, so all its tasks come at once");
    }
    try {
      expansion
          .podsIn(group.getMetadata().getName(), schedulerNames.getFirst())
          .forEach(store::put);
      store.put(group);
    } catch (RuntimeException unreadable) {
      warnings.accept(
          "%s is left out: %s".formatted(Store.titleOf(job), Store.causeOf(unreadable)));
    }
  }

  private void admit(Pod pod) {
    boolean isOurs = schedulerNames.contains(SchedulerNames.of(pod));
    if (!isOurs && Pods.nodeOf(pod) == null && !PodPhases.hasEnded(pod)) {
      warnings.accept(
          "pods that wait for another scheduler than %s are left out"
              .formatted(String.join(" or ", schedulerNames)));
    }
    if (pod.isMarkedForDeletion() || (!isOurs && Pods.nodeOf(pod) == null)) {
      store.remove(pod);
      return;
    }
    try {
      TemplatePods.applyDefaults(pod.getSpec(), VgpuResources.DEFAULT);
      store
          .find(
              PriorityClass.class,
              null,
              Objects.requireNonNullElse(pod.getSpec().getPriorityClassName(), ""))
          .ifPresent(found -> pod.getSpec().setPriority(found.getValue()));
      String namespace = pod.getMetadata().getNamespace();
      if (isOurs
          && PodGroupNames.isAutomatic(pod)
          && store.find(PodGroup.class, namespace, PodGroupNames.of(pod)).isEmpty()) {
        store.put(automaticGroupOf(pod));
      }
    } catch (IllegalArgumentException unusable) {
      warnings.accept("%s is left out: %s".formatted(Store.titleOf(pod), unusable.getMessage()));
      store.remove(pod);
    }
  }

  private PodGroup automaticGroupOf(Pod pod) {
    String namespace = pod.getMetadata().getNamespace();
    Map<String, String> ofOwner =
        Metadata.controller(pod)
            .map(owner -> annotationsOfOwners.get(owner.getUid()))
            .orElse(Map.of());
    Map<String, String> settings = new HashMap<>();
    store
        .find(Namespace.class, null, namespace)
        .flatMap(found -> Metadata.annotation(found, Names.QUEUE_NAME))
        .ifPresent(queue -> settings.put(Names.QUEUE_NAME, queue));
    settings.putAll(ofOwner);
    settings.putAll(Metadata.annotations(pod));
    String minMember =
        ofOwner.getOrDefault(
            Names.GROUP_MIN_MEMBER, settings.getOrDefault(Names.GROUP_MIN_MEMBER, "1"));
    PodGroup group = new PodGroup();
    group.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(namespace)
            .withName(PodGroupNames.of(pod))
            .withCreationTimestamp(pod.getMetadata().getCreationTimestamp())
            .withAnnotations(settings)
            .withLabels(Metadata.labels(pod))
            .build());
    group.setSpec(
        new PodGroupSpec(
            Math.max(1, countOf(Names.GROUP_MIN_MEMBER, minMember)),
            Map.of(),
            Map.of(),
            settings.getOrDefault(Names.QUEUE_NAME, Queue.DEFAULT),
            pod.getSpec().getPriorityClassName(),
            topologyOf(settings),
            List.of()));
    return group;
  }

  private static @Nullable NetworkTopology topologyOf(Map<String, String> settings) {
    String mode = settings.get(Names.TOPOLOGY_MODE);
    String tier = settings.get(Names.TOPOLOGY_HIGHEST_TIER);
    return mode == null && tier == null
        ? null
        : new NetworkTopology(
            "soft".equalsIgnoreCase(mode) ? NetworkTopology.Mode.SOFT : NetworkTopology.Mode.HARD,
            tier == null ? null : Long.valueOf(countOf(Names.TOPOLOGY_HIGHEST_TIER, tier)),
            null);
  }

  private static int countOf(String annotation, String text) {
    if (!text.matches("\\+?\\d{1,9}")) {
      throw new IllegalArgumentException("its %s is not a whole number".formatted(annotation));
    }
    return Integer.parseInt(text);
  }

  static String groupKeyOf(Pod pod) {
    return pod.getMetadata().getNamespace() + "/" + PodGroupNames.of(pod);
  }
}
