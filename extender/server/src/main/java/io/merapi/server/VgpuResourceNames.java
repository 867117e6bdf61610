package io.merapi.server;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.schema.Absent;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.kube.Failures;
import io.merapi.kube.StartupException;
import io.merapi.translate.configuration.DeviceConfiguration;
import io.merapi.translate.configuration.InvalidConfigurationException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks up what the vGPU resources are called. Pods that exist go by them, so it is done once. */
final class VgpuResourceNames {
  private static final Logger LOG = LoggerFactory.getLogger(VgpuResourceNames.class);
  private static final String KEY = "device-config.yaml";

  private VgpuResourceNames() {}

  /**
   * Takes {@code NAMESPACE/NAME}. With none, or with no such ConfigMap, they are Volcano's usual
   * ones.
   */
  static VgpuResources read(KubernetesClient client, @Nullable String key) {
    try {
      return Optional.ofNullable(key)
          .map(named -> fetch(client, named))
          .map(configMap -> Absent.asEmpty(configMap.getData()).get(KEY))
          .map(DeviceConfiguration::resourcesIn)
          .orElse(VgpuResources.DEFAULT);
    } catch (InvalidConfigurationException failure) {
      LOG.error(
          "The vGPU resources keep their usual names, as {} in ConfigMap {} cannot be used: {}",
          KEY,
          key,
          failure.getMessage());
      return VgpuResources.DEFAULT;
    }
  }

  private static @Nullable ConfigMap fetch(KubernetesClient client, String key) {
    int slash = key.indexOf('/');
    try {
      return client
          .configMaps()
          .inNamespace(key.substring(0, slash))
          .withName(key.substring(slash + 1))
          .get();
    } catch (KubernetesClientException failure) {
      throw new StartupException(
          "cannot read --device-configmap %s: %s".formatted(key, Failures.describe(failure)));
    }
  }
}
