package io.merapi.controllers.flow;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.scheduling.Queue;
import io.merapi.kube.Serialization;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lays a step's patch over its template, by the rules of Volcano's design. Maps are merged and
 * lists are replaced, except as the tables here say. No standard patch format has these rules.
 */
final class SpecPatch {
  private static final KubernetesSerialization JSON = Serialization.shared();

  /** Lists whose items are merged with those that have the same value of a key. */
  private static final Map<String, String> MERGED_BY =
      Map.of("tasks", "name", "containers", "name", "initContainers", "name");

  /** Lists whose items replace those that have the same value of a key. */
  private static final Map<String, String> REPLACED_BY =
      Map.of(
          "volumes",
          "name",
          "env",
          "name",
          "volumeMounts",
          "mountPath",
          "ports",
          "containerPort",
          "tolerations",
          "key",
          "hostAliases",
          "ip");

  private static final Set<String> REPLACED_WHOLE =
      Set.of(
          "networkTopology",
          "partitionPolicy",
          "dependsOn",
          "affinity",
          "securityContext",
          "livenessProbe",
          "readinessProbe",
          "startupProbe",
          "lifecycle");

  private SpecPatch() {}

  /** Neither argument is changed. */
  static JobSpec apply(JobSpec template, JobSpec patch) {
    ObjectNode base = JSON.convertValue(template, ObjectNode.class).deepCopy();
    ObjectNode changes = JSON.convertValue(patch, ObjectNode.class).deepCopy();
    // The API server fills these defaults into every patch, so they cannot be told from silence.
    if (patch.queue().equals(Queue.DEFAULT)) {
      changes.remove("queue");
    }
    if (patch.maxRetry() == JobSpec.DEFAULT_MAX_RETRY) {
      changes.remove("maxRetry");
    }
    dropZeros(changes, "minAvailable", "maxRetry");
    List<JsonNode> tasks = base.path("tasks").valueStream().toList();
    for (int index = 0; index < tasks.size(); index++) {
      ((ObjectNode) tasks.get(index)).put("name", nameOf(template, index));
    }
    for (int index = 0; index < patch.tasks().size(); index++) {
      ObjectNode task = (ObjectNode) changes.path("tasks").get(index);
      dropZeros(task, "replicas", "maxRetry");
      if (patch.tasks().get(index).name().isEmpty() && index < tasks.size()) {
        task.put("name", nameOf(template, index));
      }
    }
    // Unlike a pod's, a job's volumes have no names.
    if (changes.remove("volumes") instanceof ArrayNode volumes) {
      mergeItems(base.withArrayProperty("volumes"), volumes, "mountPath", false);
    }
    // One plugin is called env, and its arguments are no list of variables.
    if (changes.remove("plugins") instanceof ObjectNode plugins) {
      base.withObjectProperty("plugins").setAll(plugins);
    }
    merge(base, changes);
    return JSON.convertValue(base, JobSpec.class);
  }

  /** By the name that it has or will be given. */
  static Optional<TaskSpec> taskNamed(JobSpec spec, String name) {
    return IntStream.range(0, spec.tasks().size())
        .filter(index -> nameOf(spec, index).equals(name))
        .mapToObj(spec.tasks()::get)
        .findFirst();
  }

  /** Sets a variable in every container. */
  static JobSpec withVariable(JobSpec spec, String name, String value) {
    ObjectNode copy = JSON.convertValue(spec, ObjectNode.class).deepCopy();
    for (JsonNode task : copy.path("tasks")) {
      for (String list : List.of("initContainers", "containers")) {
        for (JsonNode each : task.at("/template/spec/" + list)) {
          if (each instanceof ObjectNode container
              && (container.path("env").isArray() || !container.hasNonNull("env"))) {
            // First, so that the others may refer to it.
            container
                .withArrayProperty("env")
                .insertObject(0)
                .put("name", name)
                .put("value", value);
          }
        }
      }
    }
    return JSON.convertValue(copy, JobSpec.class);
  }

  private static String nameOf(JobSpec spec, int task) {
    String name = spec.tasks().get(task).name();
    return name.isEmpty() ? "default" + task : name;
  }

  /** Go clients and our own types write zero for a number that was not given. */
  private static void dropZeros(ObjectNode object, String... fields) {
    Stream.of(fields).filter(field -> object.path(field).asInt(0) == 0).forEach(object::remove);
  }

  private static void merge(ObjectNode base, ObjectNode changes) {
    changes.forEachEntry((field, change) -> {
      JsonNode old = base.path(field);
      String key = MERGED_BY.getOrDefault(field, REPLACED_BY.get(field));
      if (old instanceof ObjectNode map
          && change instanceof ObjectNode more
          && !REPLACED_WHOLE.contains(field)) {
        merge(map, more);
      } else if (old instanceof ArrayNode list && change instanceof ArrayNode more && key != null) {
        mergeItems(list, more, key, MERGED_BY.containsKey(field));
      } else if (!change.isNull()) {
        base.set(field, change);
      }
    });
  }

  /** Each old item is matched once at most, as two tolerations or two ports may share a key. */
  private static void mergeItems(ArrayNode list, ArrayNode changes, String key, boolean deep) {
    List<Integer> unmatched = new ArrayList<>(IntStream.range(0, list.size()).boxed().toList());
    for (JsonNode change : changes) {
      Optional<Integer> match =
          unmatched.stream()
              .filter(index -> list.get(index).path(key).equals(change.path(key)))
              .findFirst();
      match.ifPresent(unmatched::remove);
      if (match.isEmpty()) {
        list.add(change);
      } else if (deep
          && list.get(match.get()) instanceof ObjectNode item
          && change instanceof ObjectNode more) {
        merge(item, more);
      } else {
        list.set(match.get(), change);
      }
    }
  }
}
