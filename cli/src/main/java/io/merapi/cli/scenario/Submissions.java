package io.merapi.cli.scenario;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.PodGroupNames;
import io.merapi.api.scheduling.PodGroup;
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
import java.util.stream.Stream;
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
      String schedulerName,
      Function<String, Optional<JsonNode>> namespaces,
      Consumer<String> warnings) {
    Store store = new Store();
    List<String> names =
        Stream.of(schedulerName, "agent-scheduler", schedulerName + "-direct").distinct().toList();
    Controllers controllers = new Controllers(store, names, warnings);
    documents.stream()
        .map(document -> Json.namespace(document.object()))
        .distinct()
        .flatMap(name -> namespaces.apply(name).stream())
        .forEach(namespace ->
            controllers.apply(new Documents.Document((ObjectNode) namespace, "the cluster")));
    documents.forEach(controllers::apply);
    controllers.run();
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

  private static Submission submissionOf(PodGroup group, List<Pod> pods, Store store) {
    ObjectNode objects = Json.object().set("podGroup", store.treeOf(group));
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
