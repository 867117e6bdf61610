package io.merapi.controllers.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.Fault;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.TaskSpec;
import io.merapi.controllers.plugin.builtin.BuiltInPlugins;
import io.merapi.policy.job.Companion;
import io.merapi.policy.job.JobPlugin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What the plugins make of one job, which is given in YAML's flow style. */
final class Trial {
  private final Job job;
  private final JobPlans plans;

  Trial(String name, String plugins, List<String> tasks, List<JobPlugin> installed) {
    job =
        new KubernetesSerialization()
            .unmarshal(
                "metadata: {namespace: lab, name: %s}\nspec: {plugins: {%s}, tasks: %s}"
                    .formatted(name, plugins, tasks),
                Job.class);
    Map<String, JobPlugin> byName = new LinkedHashMap<>();
    installed.forEach(plugin -> byName.put(plugin.name(), plugin));
    plans = new JobPlans(job, byName);
  }

  /** Of a job called "job". */
  static Trial of(String plugins, String... tasks) {
    return named("job", plugins, tasks);
  }

  static Trial named(String name, String plugins, String... tasks) {
    return new Trial(name, plugins, List.of(tasks), BuiltInPlugins.all());
  }

  /** Its one container has its name. */
  static String task(String name, int replicas) {
    return task(name, replicas, "containers: [{name: %s}]".formatted(name));
  }

  static String task(String name, int replicas, String podSpec) {
    return "{name: %s, replicas: %s, template: {spec: {%s}}}".formatted(name, replicas, podSpec);
  }

  static Map<String, String> variables(Container container) {
    return container.getEnv().stream()
        .filter(variable -> variable.getValue() != null)
        .collect(Collectors.toMap(EnvVar::getName, EnvVar::getValue, (_, later) -> later));
  }

  List<String> faults() {
    return plans.faults().stream().map(Fault::toString).toList();
  }

  List<String> warnings() {
    assertThat(faults()).isEmpty();
    return plans.warnings().stream().map(Fault::toString).toList();
  }

  Pod pod(String taskName, int index) {
    TaskSpec task = job.getSpec().task(taskName).orElseThrow();
    PodTemplateSpec template = task.podTemplate();
    Pod pod =
        new PodBuilder().withMetadata(template.getMetadata()).withSpec(template.getSpec()).build();
    plans.requireSound().outfit(pod, task, index);
    return pod;
  }

  Container container(String task, int index) {
    return pod(task, index).getSpec().getContainers().getFirst();
  }

  Map<String, String> variables(String task, int index) {
    return variables(container(task, index));
  }

  List<Companion> companions() {
    return plans.requireSound().plans().values().stream()
        .flatMap(plan -> plan.companions().stream())
        .toList();
  }

  /** Of the first ConfigMap or Secret. */
  Map<String, String> data() {
    return switch (companions().getFirst()) {
      case Companion.ConfigMap(_, var data) -> data;
      case Companion.Secret(_, var data) -> data.get();
      default -> throw new AssertionError(companions());
    };
  }
}
