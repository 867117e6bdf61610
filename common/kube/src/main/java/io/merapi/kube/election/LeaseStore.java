package io.merapi.kube.election;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One Lease. Any call may throw, and a write may have landed even so. */
interface LeaseStore {
  Optional<Lease> read();

  /** Fails unless the Lease is still as {@code known}, or for null still absent. */
  Lease write(@Nullable Lease known, LeaseSpec spec);
}
