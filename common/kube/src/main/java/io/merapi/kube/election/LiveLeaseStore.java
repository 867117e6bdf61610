package io.merapi.kube.election;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.kube.Watch;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Lease in a real cluster. */
record LiveLeaseStore(KubernetesClient client, String namespace, String name)
    implements LeaseStore {
  @Override
  public Optional<Lease> read() {
    return Optional.ofNullable(client.leases().inNamespace(namespace).withName(name).get());
  }

  @Override
  public Lease write(@Nullable Lease known, LeaseSpec spec) {
    if (known != null) {
      return client.resource(known.edit().withSpec(spec).build()).update();
    }
    var lease = new LeaseBuilder().withNewMetadata().withNamespace(namespace).withName(name);
    return client.resource(lease.endMetadata().withSpec(spec).build()).create();
  }

  @Override
  public String toString() {
    return "Lease " + Watch.key(namespace, name);
  }
}
