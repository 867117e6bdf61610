package io.merapi.dra.claim;

import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import java.util.Optional;

/** Reads from the API server itself: to watch claims would be to watch the whole cluster's. */
@FunctionalInterface
public interface ClaimServer {
  /** Empty if there is no such claim. It throws if the server does not say. */
  Optional<ResourceClaim> read(String namespace, String name);
}
