package io.merapi.cli.scenario;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import io.merapi.api.Metadata;
import io.merapi.api.PodGroupNames;
import io.merapi.api.batch.Job;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.schema.Absent;
import io.merapi.cli.document.Json;
import io.merapi.cli.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The gangs that some manifests would make, each as its PodGroup and pods. Nothing is created. */
public final class Submissions {
  /** The title is such as {@code Job train}. */
  public record Submission(String title, ObjectNode objects) {}

  private Submissions() {}

  /**
   * Of each pod it keeps only what a snapshot does.
   *
   * @param namespaces gives the object of a name, as that may choose a queue
   */
  public static List<Submission> in(
      List<Documents.Document> documents,
      List<String> names,
      Function<String, Optional<JsonNode>> namespaces,
      Consumer<String> warnings) {
    Store store = new Store();
    Controllers controllers = new Controllers(store, names, warnings);
    documents.stream()
        .map(document -> Json.namespace(document.object()))
        .distinct()
        .flatMap(name -> namespaces.apply(name).stream())
        .forEach(namespace ->
            controllers.apply(new Documents.Document((ObjectNode) namespace, "the cluster")));
    documents.forEach(controllers::apply);
    controllers.run();
    warnOfWhatIsNotTried(store, warnings);
    Map<String, List<Pod>> members =
        store.all(Pod.class).stream()
            .collect(
                Collectors.groupingBy(
                    Controllers::groupKeyOf, LinkedHashMap::new, Collectors.toList()));
    List<Submission> submissions = new ArrayList<>();
    members.forEach((key, pods) ->
        store
            .find(
                PodGroup.class,
                pods.getFirst().getMetadata().getNamespace(),
                PodGroupNames.of(pods.getFirst()))
            .ifPresentOrElse(
                group -> submissions.add(submissionOf(group, pods, store)),
                () ->
                    warnings.accept(
                        "the pods of PodGroup %s are left out, as it is not in the files"
                            .formatted(key))));
    return submissions;
  }

  private static void warnOfWhatIsNotTried(Store store, Consumer<String> warnings) {
    for (HasMetadata object : store.all(HasMetadata.class)) {
      switch (object) {
        case Pod pod -> dropFutureVolumes(pod, store, warnings);
        case Job job when !job.getSpec().volumes().isEmpty() ->
            warnings.accept(Store.titleOf(job) + ": its volumes are not counted");
        case Job _, PodGroup _, Namespace _ -> {}
        case Queue queue when queue.getMetadata().getName().equals(Queue.DEFAULT) -> {}
        default ->
            warnings.accept(
                Store.titleOf(object) + " is not tried: only what the cluster has now counts");
      }
    }
  }

  /** The submission itself would make their claims, so the pod would not wait for them. */
  private static void dropFutureVolumes(Pod pod, Store store, Consumer<String> warnings) {
    Map<Boolean, List<Volume>> areFuture =
        Absent.asEmpty(pod.getSpec().getVolumes()).stream()
            .collect(
                Collectors.partitioningBy(volume ->
                    volume.getEphemeral() != null
                        || (volume.getPersistentVolumeClaim() != null
                            && store
                                .find(
                                    PersistentVolumeClaim.class,
                                    pod.getMetadata().getNamespace(),
                                    volume.getPersistentVolumeClaim().getClaimName())
                                .isPresent())));
    pod.getSpec().setVolumes(areFuture.get(false));
    areFuture
        .getOrDefault(true, List.of())
        .forEach(volume ->
            warnings.accept(
                "volume %s is not counted, as its claim is yet to be made"
                    .formatted(volume.getName())));
  }

  private static Submission submissionOf(PodGroup group, List<Pod> pods, Store store) {
    ObjectNode objects = Json.object().set("podGroup", Snapshot.ofGroup(store.treeOf(group)));
    objects
        .putArray("pods")
        .addAll(pods.stream().map(pod -> Snapshot.ofPod(store.treeOf(pod))).toList());
    Pod first = pods.getFirst();
    String name =
        PodGroupNames.isAutomatic(first)
            ? Metadata.controller(first)
                .map(OwnerReference::getName)
                .orElse(first.getMetadata().getName())
            : group.getMetadata().getName();
    return new Submission(group.getMetadata().getNamespace() + "/" + name, objects);
  }
}
