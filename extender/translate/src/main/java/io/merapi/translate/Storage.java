package io.merapi.translate;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeNodeAffinity;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.merapi.api.Metadata;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.NodeRule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Claims, volumes and storage classes, and what they mean for where a pod can go. */
final class Storage {
  private static final String SELECTED_NODE = "volume.kubernetes.io/selected-node";
  private static final String BIND_COMPLETED = "pv.kubernetes.io/bind-completed";
  private static final String OLD_CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";

  /** Names a claim. */
  record ClaimRef(String namespace, String name) {}

  /**
   * What a pod's claims demand.
   *
   * @param obstacle why the pod can start nowhere yet, or null
   * @param needsProvisioning whether a claim waits for the pod's node to be chosen
   */
  record Demands(List<NodeRule> nodeRules, @Nullable String obstacle, boolean needsProvisioning) {
    static final Demands NONE = new Demands(List.of(), null, false);

    static Demands blockedBy(String obstacle) {
      return new Demands(List.of(), obstacle, false);
    }
  }

  final Map<ClaimRef, PersistentVolumeClaim> claims = new HashMap<>();
  final Map<String, PersistentVolume> volumes = new HashMap<>();
  final Map<String, StorageClass> classes = new HashMap<>();

  static List<ClaimRef> claimsOf(Pod pod) {
    return claimedVolumesOf(pod).stream().map(volume -> claimOf(volume, pod)).toList();
  }

  Demands demandsOf(Pod pod) {
    List<NodeRule> rules = new ArrayList<>();
    boolean needsProvisioning = false;
    for (Volume volume : claimedVolumesOf(pod)) {
      ClaimRef ref = claimOf(volume, pod);
      PersistentVolumeClaim claim = claims.get(ref);
      boolean isEphemeral = volume.getEphemeral() != null;
      String trouble = claim == null ? "does not exist" : findTrouble(claim, pod, isEphemeral);
      if (claim == null || trouble != null) {
        return Demands.blockedBy(
            "needs PersistentVolumeClaim %s, which %s".formatted(ref.name(), trouble));
      }
      needsProvisioning |= volumeOf(claim).isEmpty();
      rules.addAll(rulesOf(claim, isEphemeral));
    }
    return new Demands(rules, null, needsProvisioning);
  }

  private @Nullable String findTrouble(PersistentVolumeClaim claim, Pod pod, boolean isEphemeral) {
    if (claim.getStatus() != null && "Lost".equals(claim.getStatus().getPhase())) {
      return "has lost its volume " + volumeOf(claim);
    }
    if (claim.getMetadata().getDeletionTimestamp() != null) {
      return "is being deleted";
    }
    String owner = Metadata.controller(claim).map(OwnerReference::getUid).orElse("");
    if (isEphemeral && !owner.equals(pod.getMetadata().getUid())) {
      return "was not made for this pod";
    }
    if (!volumeOf(claim).isEmpty()) {
      // A user can name the volume. Only the volume controller completes the binding.
      return Metadata.annotations(claim).containsKey(BIND_COMPLETED) ? null : "is not bound yet";
    }
    String className =
        Metadata.annotations(claim)
            .getOrDefault(
                OLD_CLASS_ANNOTATION,
                Objects.requireNonNullElse(claim.getSpec().getStorageClassName(), ""));
    StorageClass storageClass = classes.get(className);
    if (storageClass == null && !className.isEmpty()) {
      return "is not bound, and its StorageClass %s does not exist".formatted(className);
    }
    return storageClass != null
            && "WaitForFirstConsumer".equals(storageClass.getVolumeBindingMode())
        ? null
        : "is not bound yet";
  }

  private List<NodeRule> rulesOf(PersistentVolumeClaim claim, boolean isEphemeral) {
    if (volumeOf(claim).isEmpty()) {
      return Metadata.annotation(claim, SELECTED_NODE).stream()
          .map(node ->
              NodeRules.named(node, "no access to a volume that is being made for another node"))
          .toList();
    }
    // The claim's watch may be ahead of the volume's. Until that catches up, kube-scheduler judges.
    PersistentVolume volume = volumes.get(volumeOf(claim));
    if (volume == null) {
      return List.of();
    }
    VolumeNodeAffinity affinity = volume.getSpec().getNodeAffinity();
    return List.of(
        NodeRules.reaching(
            affinity == null ? null : affinity.getRequired(),
            "labels that do not match the node affinity of its volume"),
        // kube-scheduler reads the zone labels only for a claim that the pod names itself.
        isEphemeral ? NodeRule.ANY_NODE : VolumeZones.of(volume));
  }

  private static List<Volume> claimedVolumesOf(Pod pod) {
    return Absent.asEmpty(pod.getSpec().getVolumes()).stream()
        .filter(
            volume -> volume.getPersistentVolumeClaim() != null || volume.getEphemeral() != null)
        .toList();
  }

  private static ClaimRef claimOf(Volume volume, Pod pod) {
    return new ClaimRef(
        pod.getMetadata().getNamespace(),
        volume.getEphemeral() != null
            ? pod.getMetadata().getName() + "-" + volume.getName()
            : volume.getPersistentVolumeClaim().getClaimName());
  }

  private static String volumeOf(PersistentVolumeClaim claim) {
    return Objects.requireNonNullElse(claim.getSpec().getVolumeName(), "");
  }
}
