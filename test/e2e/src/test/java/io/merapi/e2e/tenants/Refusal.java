package io.merapi.e2e.tenants;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;

final class Refusal {
  private Refusal() {}

  /** Why the API server would not create the object, or nothing if it would. */
  static String of(KubernetesClient client, HasMetadata object) {
    try {
      client.resource(object).dryRun().create();
      return "";
    } catch (KubernetesClientException refusal) {
      return refusal.getMessage();
    }
  }
}
