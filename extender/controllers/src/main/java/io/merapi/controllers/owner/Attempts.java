package io.merapi.controllers.owner;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClientException;
import org.jspecify.annotations.Nullable;

/** Writes of which one that fails stops no other. The failure is thrown last, to have a retry. */
final class Attempts {
  private @Nullable KubernetesClientException first;

  /** Whether it succeeded. */
  boolean attempt(Runnable write) {
    try {
      write.run();
      return true;
    } catch (KubernetesClientException failure) {
      first = requireNonNullElse(first, failure);
      return false;
    }
  }

  void throwFirst() {
    if (first != null) {
      throw first;
    }
  }
}
