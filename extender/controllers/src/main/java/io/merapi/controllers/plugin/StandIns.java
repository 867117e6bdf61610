package io.merapi.controllers.plugin;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.merapi.api.Names;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.schema.Absent;
import io.merapi.policy.job.Companion;
import java.util.HashMap;
import java.util.Map;

/**
 * Volcano leaves a Service or NetworkPolicy that it finds, so users bring their own, as to give
 * Ray's head a node port. One that only happens to have the name would leave the job hanging.
 */
final class StandIns {
  private StandIns() {}

  /** Whether an object that no job owns does the companion's work for this job. */
  static boolean serves(HasMetadata object, Companion companion, Job job) {
    if (Job.ownerOf(object).isPresent() || object.isMarkedForDeletion()) {
      return false;
    }
    if (object instanceof Service service) {
      Map<String, String> selector = Absent.asEmpty(service.getSpec().getSelector());
      boolean needsNoAddress = companion instanceof Companion.HeadlessService;
      return !selector.isEmpty()
          && (!needsNoAddress || "None".equals(service.getSpec().getClusterIP()))
          && selectsATask(selector, job);
    }
    return object instanceof NetworkPolicy policy
        && selectsATask(Absent.asEmpty(policy.getSpec().getPodSelector().getMatchLabels()), job);
  }

  private static boolean selectsATask(Map<String, String> selector, Job job) {
    return job.getSpec().tasks().stream()
        .anyMatch(task -> labelsOfFirstPod(task, job).entrySet().containsAll(selector.entrySet()));
  }

  private static Map<String, String> labelsOfFirstPod(TaskSpec task, Job job) {
    Map<String, String> labels =
        new HashMap<>(Absent.asEmpty(task.podTemplate().getMetadata().getLabels()));
    labels.put(JobNames.JOB_NAME, job.getMetadata().getName());
    labels.put(JobNames.JOB_NAMESPACE, job.getMetadata().getNamespace());
    labels.put(JobNames.TASK_INDEX, "0");
    labels.put(Names.TASK_SPEC, task.name());
    return labels;
  }
}
