package io.merapi.controllers.plugin;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Fault;
import io.merapi.api.batch.Job;
import io.merapi.controllers.plugin.builtin.BuiltInPlugins;
import io.merapi.policy.job.JobPlugin;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The built-in plugins, and those in jars. */
public final class InstalledPlugins implements JobPlugins {
  private static final Logger LOG = LoggerFactory.getLogger(InstalledPlugins.class);

  /** For each call of a third party's plugin. Well within what the API server gives a webhook. */
  private static final Duration PATIENCE = Duration.ofSeconds(4);

  private final Map<String, JobPlugin> installed = new LinkedHashMap<>();
  private final Companions companions;

  private InstalledPlugins(KubernetesClient client) {
    companions = new Companions(client);
    BuiltInPlugins.all().forEach(plugin -> installed.put(plugin.name(), plugin));
  }

  /** Each path is a jar, or a folder of jars. What cannot be loaded is logged, and left out. */
  public static JobPlugins load(KubernetesClient client, List<Path> paths) {
    InstalledPlugins plugins = new InstalledPlugins(client);
    var jars = new ServiceJars<>(JobPlugin.class, InstalledPlugins::report);
    paths.forEach(
        path -> jars.load(path, plugin -> plugins.add(new GuardedPlugin(plugin, PATIENCE), path)));
    return plugins;
  }

  @Override
  public List<Fault> faults(Job job) {
    return new JobPlans(job, installed).faults();
  }

  @Override
  public List<Fault> warnings(Job job) {
    return new JobPlans(job, installed).warnings();
  }

  @Override
  public Outfitter outfitter(Job job) {
    return new JobPlans(job, installed).requireSound()::outfit;
  }

  @Override
  public Map<String, String> provide(Job job) {
    Map<String, String> provided = new TreeMap<>();
    new JobPlans(job, installed)
        .requireSound()
        .plans()
        .forEach((name, plan) -> {
          plan.companions().forEach(companion -> companions.provide(companion, job));
          provided.put("plugin-" + name, name);
        });
    return provided;
  }

  /**
   * The objects of a plugin that is gone, or now refuses the job, stay until the job is deleted.
   */
  @Override
  public void withdraw(Job job) {
    new JobPlans(job, installed)
        .plans().values().stream()
            .flatMap(plan -> plan.companions().stream())
            .forEach(companion -> companions.withdraw(companion, job));
  }

  private void add(JobPlugin plugin, Path path) {
    if (installed.putIfAbsent(plugin.name(), plugin) == null) {
      LOG.info("Found job plugin {} in {}", plugin.name(), path);
    } else {
      report(path, "an earlier plugin is also named " + plugin.name());
    }
  }

  private static void report(Path path, String cause) {
    LOG.error("cannot load a job plugin from {}: {}", path, cause);
  }
}
