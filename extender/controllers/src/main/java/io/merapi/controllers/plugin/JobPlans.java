package io.merapi.controllers.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.merapi.api.Fault;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.schema.Embedded;
import io.merapi.policy.job.Companion;
import io.merapi.policy.job.JobPlugin;
import io.merapi.policy.job.JobView;
import io.merapi.policy.job.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The plans of the plugins that one job names, and what was found on the way to them. */
final class JobPlans {
  private static final String PATH = "spec.plugins";
  private static final int LARGEST_CONFIG_MAP = 1024 * 1024;

  private final Job job;
  private final Map<String, JobView.Task> tasks = new HashMap<>();
  private final Map<String, Plan> plans = new LinkedHashMap<>();
  private final List<Fault> faults = new ArrayList<>();
  private final List<Fault> warnings = new ArrayList<>();

  /** The plugins take their turns in the order of {@code installed}. */
  JobPlans(Job job, Map<String, JobPlugin> installed) {
    this.job = job;
    Set<String> named = job.getSpec().plugins().keySet();
    for (String name : named) {
      if (!installed.containsKey(name)) {
        faults.add(
            new Fault(
                PATH,
                "unable to find job plugin: %s (there are %s)"
                    .formatted(name, String.join(", ", installed.keySet()))));
      }
    }
    if (!named.isEmpty()) {
      see(job)
          .ifPresent(seen -> {
            seen.tasks().forEach(task -> tasks.put(task.name(), task));
            installed.values().stream()
                .filter(plugin -> named.contains(plugin.name()))
                .forEach(plugin -> plan(plugin, seen));
          });
    }
  }

  /** By plugin. One that has refused the job is absent. */
  Map<String, Plan> plans() {
    return plans;
  }

  /** With those that show only on a pod, for which each task's last one is tried. */
  List<Fault> faults() {
    List<Fault> all = new ArrayList<>(faults);
    if (plans.isEmpty()) {
      return all;
    }
    for (TaskSpec task : job.getSpec().tasks()) {
      PodTemplateSpec template = task.podTemplate();
      Pod pod = new Pod();
      pod.setMetadata(template.getMetadata());
      pod.setSpec(template.getSpec());
      Optional<Fault> fault = tryToOutfit(pod, task, Math.max(1, task.replicas()) - 1);
      if (fault.isPresent()) {
        // The other tasks would mostly repeat it, and a stuck plugin would be waited for again.
        all.add(fault.get());
        break;
      }
    }
    return all;
  }

  List<Fault> warnings() {
    return warnings;
  }

  JobPlans requireSound() {
    if (!faults.isEmpty()) {
      throw new PluginException(
          faults.stream().map(Fault::toString).collect(Collectors.joining("; ")));
    }
    return this;
  }

  void outfit(Pod pod, TaskSpec task, int index) {
    tryToOutfit(pod, task, index)
        .ifPresent(fault -> {
          throw new PluginException(fault.toString());
        });
  }

  private Optional<Fault> tryToOutfit(Pod pod, TaskSpec task, int index) {
    for (Map.Entry<String, Plan> plan : plans.entrySet()) {
      try {
        plan.getValue()
            .outfitter()
            .accept(new EditedPod(pod, requireNonNull(tasks.get(task.name())), index));
      } catch (RuntimeException refusal) {
        return Optional.of(
            new Fault(
                PATH + "." + plan.getKey(), "in task " + task.name() + ", " + words(refusal)));
      }
    }
    return Optional.empty();
  }

  private Optional<SeenJob> see(Job job) {
    try {
      SeenJob seen = SeenJob.of(job);
      return faults.addAll(seen.faults()) ? Optional.empty() : Optional.of(seen);
    } catch (Embedded.Unreadable failure) {
      faults.add(new Fault(PATH, "they cannot read a template: " + words(failure)));
      return Optional.empty();
    }
  }

  private void plan(JobPlugin plugin, SeenJob seen) {
    String path = PATH + "." + plugin.name();
    ArgumentList arguments =
        new ArgumentList(path, job.getSpec().plugins().get(plugin.name()), seen);
    try {
      Plan plan = plugin.plan(seen, arguments);
      plan.companions().forEach(JobPlans::check);
      plans.put(plugin.name(), plan);
      warnings.addAll(arguments.warnings());
    } catch (IllegalArgumentException refusal) {
      faults.add(new Fault(path, words(refusal)));
    }
    faults.addAll(arguments.faults());
  }

  private static void check(Companion companion) {
    String name = companion.name();
    boolean isService =
        companion instanceof Companion.Service || companion instanceof Companion.HeadlessService;
    if (isService && !DnsNames.isLabel(name)) {
      throw new IllegalArgumentException(
          "the name of Service " + name + " must be " + DnsNames.LABEL_RULE);
    }
    if (!DnsNames.isSubdomain(name)) {
      throw new IllegalArgumentException(
          "the name " + name + " must be " + DnsNames.SUBDOMAIN_RULE);
    }
    if (companion instanceof Companion.ConfigMap(_, var data)
        && data.values().stream().mapToLong(text -> text.getBytes(UTF_8).length).sum()
            > LARGEST_CONFIG_MAP) {
      throw new IllegalArgumentException("ConfigMap " + name + " would exceed 1 MiB");
    }
  }

  private static String words(RuntimeException refusal) {
    return requireNonNullElse(refusal.getMessage(), refusal.toString())
        .replaceAll("\\s*\\R\\s*", " ");
  }
}
