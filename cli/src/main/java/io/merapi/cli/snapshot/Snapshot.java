package io.merapi.cli.snapshot;

import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The kinds of object in a snapshot, and the fields that are kept of each. All others are dropped.
 */
public final class Snapshot {
  /** On the snapshot's namespaces. */
  public static final String TAKEN_AT = "merapi.io/snapshot-time";

  private static final Pattern KEPT_ANNOTATIONS =
      Pattern.compile(
          "([a-z0-9.-]+\\.)?(volcano\\.sh|merapi\\.io|nvidia\\.com|scheduling\\.k8s\\.io)/.*");

  private static final Set<String> KEPT_BY_NAME =
      Set.of(
          "sla-waiting-time",
          "batch.kubernetes.io/job-completion-index",
          "kubernetes.io/config.mirror",
          "pv.kubernetes.io/bind-completed",
          "volume.beta.kubernetes.io/storage-class",
          "volume.kubernetes.io/selected-node");

  /** It repeats the API server's refusal, which may quote a pod. */
  private static final String HINT = "merapi.io/waiting-hint";

  private static final String METADATA =
      "metadata{name namespace uid creationTimestamp deletionTimestamp labels annotations ownerReferences}";
  private static final String CONTAINERS = "{name image resources restartPolicy ports}";
  private static final String POD_SPEC =
      """
      spec{schedulerName nodeName nodeSelector affinity tolerations topologySpreadConstraints priority
        priorityClassName preemptionPolicy restartPolicy activeDeadlineSeconds hostNetwork overhead resources
        resourceClaims runtimeClassName schedulingGates containers%s initContainers%<s
        volumes{name persistentVolumeClaim ephemeral{}}}
      """
          .formatted(CONTAINERS);

  private static final Sieve NEW_POD = Sieve.parse(METADATA + " " + POD_SPEC);
  private static final String DRA = "resource.k8s.io/v1";
  private static final String CLAIM_SPEC = "spec{devices{requests constraints}}";

  private static final List<Map.Entry<Kind, String>> FIELDS =
      List.of(
          entry("v1", "Namespace", ""),
          entry("scheduling.k8s.io/v1", "PriorityClass", "value globalDefault preemptionPolicy"),
          entry(
              "storage.k8s.io/v1",
              "StorageClass",
              "provisioner volumeBindingMode allowedTopologies"),
          entry(
              "v1",
              "PersistentVolume",
              "spec{nodeAffinity claimRef storageClassName accessModes} status{phase}"),
          entry(
              "v1",
              "PersistentVolumeClaim",
              "spec{volumeName storageClassName accessModes} status{phase}"),
          entry("v1", "ResourceQuota", "spec status"),
          entry("policy/v1", "PodDisruptionBudget", "spec status"),
          entry("v1", "Node", "spec{unschedulable taints} status{allocatable capacity images}"),
          entry("topology.volcano.sh/v1alpha1", "HyperNode", "spec"),
          entry("nodeinfo.volcano.sh/v1alpha1", "Numatopology", "spec"),
          entry(DRA, "DeviceClass", "spec{selectors extendedResourceName}"),
          entry(DRA, "ResourceSlice", "spec"),
          entry(DRA, "ResourceClaimTemplate", "spec{%s}".formatted(CLAIM_SPEC)),
          entry(
              DRA,
              "ResourceClaim",
              CLAIM_SPEC + " status{reservedFor allocation{nodeSelector devices{results}}}"),
          Map.entry(Kind.QUEUE, "spec status{state}"),
          Map.entry(
              Kind.JOB,
              """
              spec{schedulerName queue minAvailable priorityClassName runningEstimate networkTopology
                tasks{name replicas minAvailable topologyPolicy dependsOn partitionPolicy template{%s %s}}}
              status{state{phase}}
              """
                  .formatted(METADATA, POD_SPEC)),
          entry("scheduling.volcano.sh/v1beta1", "PodGroup", "spec status{phase}"),
          Map.entry(
              Kind.POD,
              POD_SPEC
                  + " status{phase startTime resourceClaimStatuses conditions{type status lastTransitionTime}}"));

  private Snapshot() {}

  /** A List of the objects, given a way to read all of a kind. */
  public static ObjectNode of(Function<Kind, List<JsonNode>> reader, Instant now) {
    ObjectNode list = Json.object().put("apiVersion", "v1").put("kind", "List");
    ArrayNode items = list.putArray("items");
    for (Map.Entry<Kind, String> kind : FIELDS) {
      Sieve sieve = Sieve.parse(METADATA + " " + kind.getValue());
      for (JsonNode object : reader.apply(kind.getKey())) {
        ObjectNode kept = kind.getKey().blank().setAll((ObjectNode) sieve.apply(object));
        kept.findValues("annotations").forEach(Snapshot::dropOthers);
        if (kind.getKey().title().equals("Namespace")) {
          kept.withObject("/metadata/annotations")
              .put(TAKEN_AT, now.truncatedTo(ChronoUnit.SECONDS).toString());
        }
        items.add(kept);
      }
    }
    return list;
  }

  /** What bears on where a new pod goes. */
  public static JsonNode ofPod(JsonNode pod) {
    JsonNode kept = Kind.POD.blank().setAll((ObjectNode) NEW_POD.apply(pod));
    kept.findValues("annotations").forEach(Snapshot::dropOthers);
    return kept;
  }

  /** What bears on where a new PodGroup's pods go. */
  public static JsonNode ofGroup(JsonNode group) {
    JsonNode kept = group.deepCopy();
    kept.findValues("annotations").forEach(Snapshot::dropOthers);
    return kept;
  }

  /** Others can hold anything, such as the whole manifest that was last applied. */
  private static void dropOthers(JsonNode annotations) {
    if (annotations instanceof ObjectNode object) {
      object.retain(
          object.propertyNames().stream()
              .filter(
                  name -> KEPT_BY_NAME.contains(name) || KEPT_ANNOTATIONS.matcher(name).matches())
              .filter(name -> !name.equals(HINT))
              .toList());
    }
  }

  private static Map.Entry<Kind, String> entry(String apiVersion, String title, String fields) {
    return Map.entry(new Kind(apiVersion, title), fields);
  }
}
