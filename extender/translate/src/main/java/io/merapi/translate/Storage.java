package io.merapi.translate;

import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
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
  private static final String OLD_CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";

  /** Names a claim. */
  record ClaimRef(String namespace, String name) {}

  /**
   * What a pod's claims demand.
   *
   * @param obstacle why the pod can start nowhere yet, or null
   * @param needsProvisioning whether a claim waits for the pod's node to be chosen
   */
  record Demands(List<NodeRule> nodeRules, @Nullable String obstacle, boolean needsProvisioning) {}

  final Map<ClaimRef, PersistentVolumeClaim> claims = new HashMap<>();
  final Map<String, PersistentVolume> volumes = new HashMap<>();
  final Map<String, StorageClass> classes = new HashMap<>();

  static List<ClaimRef> claimsOf(Pod pod) {
    List<ClaimRef> refs = new ArrayList<>();
    for (Volume volume : Absent.asEmpty(pod.getSpec().getVolumes())) {
      if (volume.getPersistentVolumeClaim() != null) {
        refs.add(
            new ClaimRef(
                pod.getMetadata().getNamespace(),
                volume.getPersistentVolumeClaim().getClaimName()));
      } else if (volume.getEphemeral() != null) {
        refs.add(
            new ClaimRef(
                pod.getMetadata().getNamespace(),
                pod.getMetadata().getName() + "-" + volume.getName()));
      }
    }
    return refs;
  }

  Demands demandsOf(Pod pod) {
    List<NodeRule> rules = new ArrayList<>();
    boolean needsProvisioning = false;
    for (ClaimRef ref : claimsOf(pod)) {
      PersistentVolumeClaim claim = claims.get(ref);
      String trouble = claim == null ? "does not exist" : findTrouble(claim);
      if (claim == null || trouble != null) {
        return new Demands(
            List.of(),
            "needs PersistentVolumeClaim %s, which %s".formatted(ref.name(), trouble),
            false);
      }
      needsProvisioning |= volumeOf(claim).isEmpty();
      rules.add(ruleOf(claim));
    }
    return new Demands(rules, null, needsProvisioning);
  }

  private @Nullable String findTrouble(PersistentVolumeClaim claim) {
    if (claim.getMetadata().getDeletionTimestamp() != null) {
      return "is being deleted";
    }
    if (!volumeOf(claim).isEmpty()) {
      return null;
    }
    String className =
        Metadata.annotation(claim, OLD_CLASS_ANNOTATION)
            .orElse(Objects.requireNonNullElse(claim.getSpec().getStorageClassName(), ""));
    StorageClass storageClass = classes.get(className);
    if (storageClass == null && !className.isEmpty()) {
      return "is not bound, and its StorageClass %s does not exist".formatted(className);
    }
    return storageClass != null
            && "WaitForFirstConsumer".equals(storageClass.getVolumeBindingMode())
        ? null
        : "is not bound yet";
  }

  private NodeRule ruleOf(PersistentVolumeClaim claim) {
    if (volumeOf(claim).isEmpty()) {
      return Metadata.annotation(claim, SELECTED_NODE)
          .map(node ->
              NodeRules.named(node, "no access to a volume that is being made for another node"))
          .orElse(NodeRule.ANY_NODE);
    }
    // The claim's watch may be ahead of the volume's. Until that catches up, kube-scheduler judges.
    PersistentVolume volume = volumes.get(volumeOf(claim));
    return volume == null || volume.getSpec().getNodeAffinity() == null
        ? NodeRule.ANY_NODE
        : NodeRules.selectedBy(
            volume.getSpec().getNodeAffinity().getRequired(),
            "labels that do not match the node affinity of its volume");
  }

  private static String volumeOf(PersistentVolumeClaim claim) {
    return Objects.requireNonNullElse(claim.getSpec().getVolumeName(), "");
  }
}
