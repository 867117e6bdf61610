package io.merapi.api;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.bus.Command;
import io.merapi.api.colocation.ColocationConfiguration;
import io.merapi.api.hub.Dispatch;
import io.merapi.api.numa.Numatopology;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.training.HyperJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Generates the CRDs from the classes, and adds what the generator's annotations cannot say. */
final class GeneratedCrds {
  private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();
  private static final String QUANTITY_PATTERN =
      "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))"
          + "(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$";

  private GeneratedCrds() {}

  static String fileName(Class<? extends HasMetadata> type) {
    return HasMetadata.getGroup(type) + "_" + HasMetadata.getPlural(type) + ".yaml";
  }

  static ObjectNode read(Path file) throws IOException {
    return SERIALIZATION.convertValue(
        SERIALIZATION.unmarshal(Files.readString(file), Map.class), ObjectNode.class);
  }

  static String yaml(Class<? extends HasMetadata> type, Path scratch) throws IOException {
    new CRDGenerator()
        .customResourceClasses(List.of(type))
        .inOutputDir(scratch.toFile())
        .generate();
    ObjectNode crd = read(scratch.resolve(HasMetadata.getFullResourceName(type) + "-v1.yml"));
    // One that replaces Volcano's must not be deleted along with that release's other objects.
    crd.withObject("/metadata/annotations").put("helm.sh/resource-policy", "keep");
    crd.withObject("/spec/names").put("listKind", HasMetadata.getKind(type) + "List");
    ObjectNode version = crd.withObject("/spec/versions/0");
    if (type == PodGroup.class) {
      // Operators and Volcano's own clients write a PodGroup's status on the object itself.
      version.putObject("subresources");
    }
    restoreColumnOrder(type, version);
    ObjectNode fields = version.withObject("/schema/openAPIV3Schema/properties");
    fields.putObject("apiVersion").put("type", "string");
    fields.putObject("kind").put("type", "string");
    fields.putObject("metadata").put("type", "object");
    if (type == Command.class) {
      fields.remove(List.of("spec", "status"));
    }
    if (type == Numatopology.class || type == Dispatch.class) {
      fields.remove("status");
      version.remove("subresources");
    }
    refine("", fields);
    if (type == ColocationConfiguration.class) {
      fields.withObject("/spec/properties/selector").put("x-kubernetes-map-type", "atomic");
      keyBy("type", fields.withObject("/status/properties/conditions"));
    }
    if (type == HyperJob.class) {
      keyBy("name", fields.withObject("/spec/properties/replicatedJobs"));
      keyBy("name", fields.withObject("/status/properties/replicatedJobsStatus"));
      keyBy("type", fields.withObject("/status/properties/conditions"));
    }
    return "# Generated from %s. Do not edit.\n".formatted(type.getName())
        + SERIALIZATION
            .asYaml(SERIALIZATION.convertValue(crd, Map.class))
            .replaceFirst("^---\n", "");
  }

  private static void keyBy(String field, ObjectNode list) {
    list.put("x-kubernetes-list-type", "map").putArray("x-kubernetes-list-map-keys").add(field);
  }

  private static void restoreColumnOrder(Class<?> type, ObjectNode version) {
    JsonNode sorted = version.get("additionalPrinterColumns");
    if (sorted == null) {
      return;
    }
    ArrayNode columns = version.putArray("additionalPrinterColumns");
    for (AdditionalPrinterColumn declared :
        type.getAnnotationsByType(AdditionalPrinterColumn.class)) {
      sorted
          .valueStream()
          .filter(column -> column.get("name").asString().equals(declared.name()))
          .forEach(columns::add);
    }
  }

  private static void refine(String name, ObjectNode schema) {
    if (schema.has("x-kubernetes-int-or-string")) {
      schema.put("pattern", QUANTITY_PATTERN);
    }
    switch (name) {
      case "lastTransitionTime",
          "lastUpdateTime",
          "lastScheduleTime",
          "lastSuccessfulTime",
          "createTime",
          "startTimestamp",
          "endTimestamp" ->
          schema.put("format", "date-time");
      case "tier",
          "highestTierAllowed",
          "capacity",
          "accelerators",
          "core",
          "numa",
          "socket",
          "port",
          "highRatio",
          "lowRatio",
          "minRatio" ->
          schema.remove("format");
      case "labelSelector", "labelMatch", "target" -> schema.put("x-kubernetes-map-type", "atomic");
      case "matchLabelKeys", "values" -> schema.put("x-kubernetes-list-type", "atomic");
      case "claimRefs" -> schema.withObject("/items").put("x-kubernetes-map-type", "atomic");
      case "active" -> {
        schema.put("x-kubernetes-list-type", "atomic");
        schema.withObject("/items").put("x-kubernetes-map-type", "atomic");
      }
      case "matchExpressions" -> {
        schema.put("x-kubernetes-list-type", "atomic");
        schema.withObject("/items").putArray("required").add("key").add("operator");
      }
      default -> {}
    }
    schema.forEachEntry((key, child) -> {
      if (child instanceof ObjectNode object) {
        refine(key, object);
      }
    });
  }
}
