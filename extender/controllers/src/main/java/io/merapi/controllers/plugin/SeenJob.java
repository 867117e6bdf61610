package io.merapi.controllers.plugin;

import static java.util.function.Predicate.not;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.merapi.api.Fault;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.schema.Absent;
import io.merapi.policy.job.JobView;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What plugins are shown of a job, unless it has {@link #faults}. */
record SeenJob(String namespace, String name, List<JobView.Task> tasks) implements JobView {
  /** As long as what the API server adds to a {@code generateName}. */
  private static final String GENERATED = "xxxxx";

  /** Throws {@link io.merapi.api.schema.Embedded.Unreadable}. */
  static SeenJob of(Job job) {
    ObjectMeta metadata = job.getMetadata();
    String name =
        given(metadata.getName())
            .orElseGet(() -> given(metadata.getGenerateName()).orElse("") + GENERATED);
    return new SeenJob(
        given(metadata.getNamespace()).orElse("default"),
        name,
        job.getSpec().tasks().stream().<JobView.Task>map(task -> SeenTask.of(name, task)).toList());
  }

  /** Admission may have been off, so the promise that names are harmless is kept here. */
  List<Fault> faults() {
    List<Fault> faults = new ArrayList<>();
    String rule = "plugins use it in host names, so it must be ";
    if (!DnsNames.isSubdomain(name)) {
      faults.add(new Fault("metadata.name", rule + DnsNames.SUBDOMAIN_RULE));
    }
    for (int index = 0; index < tasks.size(); index++) {
      JobView.Task task = tasks.get(index);
      String path = "spec.tasks[" + index + "]";
      if (!DnsNames.isLabel(task.name())) {
        faults.add(new Fault(path + ".name", rule + DnsNames.LABEL_RULE));
      }
      if (!task.sharedHostname().map(DnsNames::isLabel).orElse(true)) {
        faults.add(new Fault(path + ".template.spec.hostname", rule + DnsNames.LABEL_RULE));
      }
      if (!task.subdomain().equals(name) && !DnsNames.isLabel(task.subdomain())) {
        faults.add(new Fault(path + ".template.spec.subdomain", rule + DnsNames.LABEL_RULE));
      }
    }
    return faults;
  }

  Optional<JobView.Task> task(String taskName) {
    return tasks.stream().filter(task -> task.name().equals(taskName)).findFirst();
  }

  private static Optional<String> given(@Nullable String text) {
    return Optional.ofNullable(text).filter(not(String::isEmpty));
  }

  private record SeenTask(
      String job,
      String name,
      int replicas,
      List<String> containers,
      Optional<String> sharedHostname,
      String subdomain)
      implements JobView.Task {
    static SeenTask of(String job, TaskSpec task) {
      PodSpec pod = task.podTemplate().getSpec();
      return new SeenTask(
          job,
          task.name(),
          Math.max(0, task.replicas()),
          Absent.asEmpty(pod.getContainers()).stream()
              .filter(Objects::nonNull)
              .map(Container::getName)
              .filter(Objects::nonNull)
              .toList(),
          given(pod.getHostname()),
          given(pod.getSubdomain()).orElse(job));
    }

    @Override
    public String hostname(int index) {
      return sharedHostname.orElseGet(() -> JobNames.pod(job, name, index));
    }
  }
}
