package io.merapi.controllers.plugin;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Fault;
import io.merapi.api.batch.Job;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The built-in plugins, and those in jars. */
public final class InstalledPlugins implements JobPlugins {
  private InstalledPlugins() {}

  /** Each path is a jar, or a folder of jars. */
  public static JobPlugins load(KubernetesClient client, List<Path> paths) {
    return new InstalledPlugins();
  }

  @Override
  public List<Fault> faults(Job job) {
    return job.getSpec().plugins().keySet().stream()
        .map(name -> new Fault("spec.plugins", "unable to find job plugin: " + name))
        .toList();
  }

  @Override
  public Outfitter outfitter(Job job) {
    return (_, _, _) -> {};
  }

  @Override
  public Map<String, String> provide(Job job) {
    return Map.of();
  }

  @Override
  public void withdraw(Job job) {}
}
