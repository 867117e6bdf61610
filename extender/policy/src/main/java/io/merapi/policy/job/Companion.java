package io.merapi.policy.job;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** An object in the job's namespace, which the job owns. Begin its name with the job's. */
public sealed interface Companion {
  String name();

  /** Kept up to date as the job is scaled. */
  record ConfigMap(String name, Map<String, String> data) implements Companion {
    public ConfigMap {
      data = Map.copyOf(data);
    }
  }

  /** Never changed. The data is asked for only if the Secret is missing, and may be random. */
  record Secret(String name, Supplier<Map<String, String>> data) implements Companion {}

  /** Gives the job's pods their host names in DNS. */
  record HeadlessService(String name, boolean publishNotReadyAddresses) implements Companion {}

  /** One address for the pods of a task, with TCP ports by name. */
  record Service(String name, String task, Map<String, Integer> ports) implements Companion {
    public Service {
      ports = Collections.unmodifiableMap(new LinkedHashMap<>(ports));
    }
  }

  /** Lets the job's pods be reached only by each other. */
  record NetworkPolicy(String name) implements Companion {}
}
