package io.merapi.server.claim;

import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import java.util.Optional;

/** The calls that clearing claims takes. Each write is on condition that the claim is unchanged. */
interface ClaimApi {
  /** As the API server has it now, by {@code namespace/name}. */
  Optional<ResourceClaim> read(String key);

  /** Whether a pod of this name has a node, as the API server has it now. */
  boolean isBound(String namespace, String pod);

  void release(ResourceClaim claim, Release release);

  void removeFinalizer(ResourceClaim claim);
}
