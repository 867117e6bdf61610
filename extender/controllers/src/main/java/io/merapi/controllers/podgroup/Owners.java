package io.merapi.controllers.podgroup;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the owners of automatic groups, and says which groups a change to an owner affects. */
final class Owners {
  private final Members members;
  private final Consumer<GroupKey> affected;
  private final Watch<ReplicaSet> replicaSets;
  private final Watch<Deployment> deployments;
  private final Watch<StatefulSet> statefulSets;
  private final Watch<DaemonSet> daemonSets;
  private final Watch<Job> jobs;
  // ReplicaSets by their controller's UID, then by their own.
  private final Map<String, Map<String, ReplicaSet>> families = new HashMap<>();

  Owners(Watches watches, Members members, Consumer<GroupKey> affected) {
    this.members = members;
    this.affected = affected;
    // Their templates are most of their size, and the pods say the same.
    replicaSets = watches.trimmed(ReplicaSet.class, it -> it.getSpec().setTemplate(null));
    deployments = watches.trimmed(Deployment.class, it -> it.getSpec().setTemplate(null));
    statefulSets = watches.trimmed(StatefulSet.class, it -> it.getSpec().setTemplate(null));
    daemonSets = watches.trimmed(DaemonSet.class, it -> it.getSpec().setTemplate(null));
    jobs = watches.trimmed(Job.class, it -> it.getSpec().setTemplate(null));
    replicaSets.listen(this::replicaSetChanged);
    deployments.listen((_, deployment) -> {
      if (deployment != null) {
        familyChanged(deployment.getMetadata().getUid());
      }
    });
    statefulSets.listen((_, owner) -> ownerChanged(owner));
    daemonSets.listen((_, owner) -> ownerChanged(owner));
    jobs.listen((_, owner) -> ownerChanged(owner));
  }

  /** Empty if the owner is of a kind that we watch and is not in the cache: too new, or deleted. */
  Optional<Owner> of(Pod pod) {
    return Metadata.controller(pod)
        .map(controller -> find(pod, controller))
        .orElseGet(() ->
            Optional.of(new Owner(referenceTo(pod), Map.of(), new Workload.BarePod(), pod, false)));
  }

  Optional<Owner> of(PodGroup group) {
    return Metadata.controller(group).flatMap(controller -> find(group, controller));
  }

  /**
   * The pod has gained or lost its place, which changes the minimum of its ReplicaSet's siblings.
   */
  void placementChanged(Pod pod) {
    Metadata.controller(pod)
        .flatMap(controller -> lookUp(replicaSets, pod, controller))
        .flatMap(Metadata::controller)
        .ifPresent(deployment -> familyChanged(deployment.getUid()));
  }

  private Optional<Owner> find(HasMetadata child, OwnerReference controller) {
    return switch (controller.getApiVersion() + " " + controller.getKind()) {
      case "apps/v1 ReplicaSet" -> lookUp(replicaSets, child, controller).map(this::ofReplicaSet);
      case "apps/v1 StatefulSet" ->
          lookUp(statefulSets, child, controller).map(set -> owner(set, Workloads.of(set), set));
      case "apps/v1 DaemonSet" ->
          lookUp(daemonSets, child, controller).map(set -> owner(set, Workloads.of(set), set));
      case "batch/v1 Job" ->
          lookUp(jobs, child, controller).map(job -> owner(job, Workloads.of(job), job));
      default ->
          Optional.of(
              new Owner(
                  new OwnerReferenceBuilder(controller).withBlockOwnerDeletion(null).build(),
                  Map.of(),
                  new Workload.Other(),
                  child,
                  false));
    };
  }

  private Owner ofReplicaSet(ReplicaSet set) {
    return Metadata.controller(set)
        .flatMap(controller -> lookUp(deployments, set, controller))
        .map(deployment ->
            owner(
                set, Workloads.of(set, deployment, siblings(set, deployment), members), deployment))
        .orElseGet(() -> owner(set, Workloads.of(set), set));
  }

  private List<ReplicaSet> siblings(ReplicaSet set, Deployment deployment) {
    return family(deployment.getMetadata().getUid()).stream()
        .filter(other -> !other.getMetadata().getUid().equals(set.getMetadata().getUid()))
        .toList();
  }

  private static <T extends HasMetadata> Optional<T> lookUp(
      Watch<T> watch, HasMetadata child, OwnerReference controller) {
    return watch
        .get(child.getMetadata().getNamespace(), controller.getName())
        .filter(found -> found.getMetadata().getUid().equals(controller.getUid()));
  }

  private static Owner owner(HasMetadata controller, Workload workload, HasMetadata subject) {
    return new Owner(
        referenceTo(controller),
        annotationsOf(controller),
        workload,
        subject,
        controller.isMarkedForDeletion());
  }

  /** A Job ends by its deadline, which so serves as its estimate unless it gives another. */
  static Map<String, String> annotationsOf(HasMetadata controller) {
    Long deadline = controller instanceof Job job ? job.getSpec().getActiveDeadlineSeconds() : null;
    if (deadline == null
        || deadline < 1
        || deadline > Integer.MAX_VALUE
        || Metadata.annotation(controller, Names.RUNNING_ESTIMATE).isPresent()) {
      return Metadata.annotations(controller);
    }
    Map<String, String> annotations = new HashMap<>(Metadata.annotations(controller));
    annotations.put(Names.RUNNING_ESTIMATE, deadline + "s");
    return annotations;
  }

  /** Without {@code blockOwnerDeletion}, which takes the right to update every kind of owner. */
  private static OwnerReference referenceTo(HasMetadata owner) {
    return new OwnerReferenceBuilder()
        .withApiVersion(owner.getApiVersion())
        .withKind(owner.getKind())
        .withName(owner.getMetadata().getName())
        .withUid(owner.getMetadata().getUid())
        .withController(true)
        .build();
  }

  private void ownerChanged(@Nullable HasMetadata owner) {
    if (owner != null) {
      affected.accept(GroupKey.ofOwner(owner));
    }
  }

  private synchronized void replicaSetChanged(
      @Nullable ReplicaSet before, @Nullable ReplicaSet after) {
    if (before != null) {
      Metadata.controller(before)
          .map(OwnerReference::getUid)
          .ifPresent(uid -> {
            families.computeIfPresent(
                uid,
                (_, family) -> {
                  family.remove(before.getMetadata().getUid());
                  return family.isEmpty() ? null : family;
                });
            familyChanged(uid);
          });
    }
    if (after != null) {
      Metadata.controller(after)
          .map(OwnerReference::getUid)
          .ifPresent(uid -> {
            families
                .computeIfAbsent(uid, _ -> new HashMap<>())
                .put(after.getMetadata().getUid(), after);
            familyChanged(uid);
          });
    }
    ownerChanged(after);
  }

  private void familyChanged(String controllerUid) {
    family(controllerUid).forEach(this::ownerChanged);
  }

  private synchronized List<ReplicaSet> family(String controllerUid) {
    return List.copyOf(families.getOrDefault(controllerUid, Map.of()).values());
  }
}
