package io.merapi.server.claim;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimConsumerReference;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.kube.MergePatch;
import io.merapi.translate.Pods;
import io.merapi.translate.claim.ClaimStatuses;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The claims of a real cluster. */
record LiveClaimApi(KubernetesClient client) implements ClaimApi {
  @Override
  public Optional<ResourceClaim> read(String key) {
    String[] parts = key.split("/", 2);
    return Optional.ofNullable(
        client.resources(ResourceClaim.class).inNamespace(parts[0]).withName(parts[1]).get());
  }

  @Override
  public boolean isBound(String namespace, String name) {
    Pod pod = client.pods().inNamespace(namespace).withName(name).get();
    return pod != null && Pods.nodeOf(pod) != null;
  }

  @Override
  public void release(ResourceClaim claim, Release release) {
    List<ResourceClaimConsumerReference> kept =
        new ArrayList<>(ClaimStatuses.reservationsOf(claim));
    kept.removeAll(release.reservations());
    MergePatch<ResourceClaim> patch =
        MergePatch.of(claim).ifUnchanged().set(kept, "status", "reservedFor");
    if (release.isUnneeded()) {
      patch.set(null, "status", "allocation");
    }
    patch.applyToStatus(client);
  }

  @Override
  public void removeFinalizer(ResourceClaim claim) {
    List<String> others = new ArrayList<>(claim.getMetadata().getFinalizers());
    others.remove(ClaimStatuses.FINALIZER);
    MergePatch.of(claim).ifUnchanged().set(others, "metadata", "finalizers").apply(client);
  }
}
