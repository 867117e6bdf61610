package io.merapi.cli.scenario;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodResourceClaimStatus;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimTemplate;
import io.merapi.api.Metadata;
import io.merapi.api.schema.Absent;
import io.merapi.translate.claim.PodClaim;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Stands in for the controllers that make claims for one pod alone. */
final class PodClaims {
  private PodClaims() {}

  /**
   * Returns the ResourceClaims that the pod still lacks, and names them in its status. An ephemeral
   * volume with no claim of the pod's own is taken to be possible anywhere, and is dropped.
   */
  static List<HasMetadata> makeFor(Pod pod, Store store) {
    pod.getSpec()
        .setVolumes(
            Absent.asEmpty(pod.getSpec().getVolumes()).stream()
                .filter(volume -> volume.getEphemeral() == null || hasClaim(pod, volume, store))
                .toList());
    List<HasMetadata> made = new ArrayList<>();
    for (PodClaim claim : PodClaim.of(pod)) {
      if (claim.claim() == null && claim.template() != null) {
        store
            .find(ResourceClaimTemplate.class, claim.namespace(), claim.template())
            .filter(template -> template.getSpec() != null)
            .ifPresent(template -> made.add(make(pod, claim.name(), template)));
      }
    }
    return made;
  }

  private static boolean hasClaim(Pod pod, Volume volume, Store store) {
    return store
        .find(
            PersistentVolumeClaim.class,
            pod.getMetadata().getNamespace(),
            pod.getMetadata().getName() + "-" + volume.getName())
        .flatMap(Metadata::controller)
        .filter(owner -> pod.getMetadata().getUid().equals(owner.getUid()))
        .isPresent();
  }

  private static ResourceClaim make(Pod pod, String entry, ResourceClaimTemplate template) {
    String name = pod.getMetadata().getUid() + "-" + entry;
    ResourceClaim claim = new ResourceClaim();
    claim.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(pod.getMetadata().getNamespace())
            .withName(name)
            .withUid(name)
            .withOwnerReferences(
                new OwnerReferenceBuilder()
                    .withController(true)
                    .withName(pod.getMetadata().getName())
                    .withUid(pod.getMetadata().getUid())
                    .build())
            .build());
    claim.setSpec(template.getSpec().getSpec());
    PodStatus status = Objects.requireNonNullElseGet(pod.getStatus(), PodStatus::new);
    var statuses = new ArrayList<>(Absent.asEmpty(status.getResourceClaimStatuses()));
    statuses.add(new PodResourceClaimStatus(entry, name));
    status.setResourceClaimStatuses(statuses);
    pod.setStatus(status);
    return claim;
  }
}
