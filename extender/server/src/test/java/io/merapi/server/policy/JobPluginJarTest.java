package io.merapi.server.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.Fault;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.TaskSpec;
import io.merapi.controllers.plugin.InstalledPlugins;
import io.merapi.controllers.plugin.JobPlugins;
import io.merapi.policy.job.JobPlugin;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobPluginJarTest {
  private static final String CLASSES =
      """
      public static class Nosy implements JobPlugin {
        public String name() { return "nosy"; }
        public Plan plan(JobView job, Arguments arguments) {
          try {
            Class.forName("io.merapi.api.batch.Job");
            return Plan.NOTHING;
          } catch (ClassNotFoundException hidden) {
            throw new NoClassDefFoundError(hidden.getMessage());
          }
        }
      }
      public static class Nameless extends Nosy { public String name() { return null; } }
      public static class Usurper extends Nosy { public String name() { return "env"; } }
      """;

  @Test
  void theExampleWorksBesideBrokenPlugins(@TempDir Path folder) throws Exception {
    List<Path> paths =
        List.of(
            folder.resolve("gone"),
            Jars.of(JobPlugin.class, folder, CLASSES, "Missing", "Nameless", "Usurper", "Nosy"),
            Jars.ofJobExample(folder));
    // It is never called.
    try (KubernetesClient client =
        new KubernetesClientBuilder().withConfig(Config.empty()).build()) {
      JobPlugins plugins = InstalledPlugins.load(client, paths);
      Job job = job("jax: [--port=99], env: []");
      TaskSpec task = job.getSpec().tasks().getFirst();
      Pod pod = new PodBuilder().withSpec(task.podTemplate().getSpec()).build();

      assertThat(plugins.faults(job("nosy: []")))
          .containsExactly(
              new Fault(
                  "spec.plugins.nosy",
                  "the plugin failed: java.lang.NoClassDefFoundError: io.merapi.api.batch.Job"));
      assertThat(plugins.faults(job)).isEmpty();
      plugins.outfitter(job).outfit(pod, task, 1);
      assertThat(pod.getSpec().getContainers().getFirst().getEnv())
          .extracting(variable -> variable.getName() + "=" + variable.getValue())
          .contains(
              "VC_TASK_INDEX=1",
              "COORDINATOR_ADDRESS=job-worker-0.job:99",
              "NUM_PROCESSES=2",
              "PROCESS_ID=1");
    }
  }

  private static Job job(String plugins) {
    return new KubernetesSerialization()
        .unmarshal(
            """
            metadata: {name: job}
            spec:
              plugins: {%s}
              tasks: [{name: worker, replicas: 2, template: {spec: {containers: [{name: main}]}}}]
            """
                .formatted(plugins),
            Job.class);
  }
}
