package io.merapi.hub.karmada;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.schema.Absent;
import io.merapi.controllers.admission.JobDefaults;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.workload.Charges;
import io.merapi.kube.Serialization;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one of Karmada's workloads asks of which queue. */
record Demand(
    String queue, @Nullable String priorityClass, @Nullable String estimate, Resources amounts) {
  /**
   * For a Job or a Deployment. Null once it has finished.
   *
   * @throws IllegalArgumentException for a template that cannot be read
   */
  static @Nullable Demand of(HasMetadata workload) {
    return workload instanceof Job job ? of(job) : of((Deployment) workload);
  }

  /** An aborted Job stays charged, as Karmada could not be kept from resuming it. */
  private static @Nullable Demand of(Job stored) {
    if (stored.getStatus().phase().finished()) {
      return null;
    }
    Job job = JobDefaults.applied(stored);
    JobSpec spec = job.getSpec();
    return new Demand(
        spec.queue(),
        spec.priorityClassName(),
        spec.runningEstimate(),
        Charges.sum(
            spec.tasks().stream()
                .map(task -> Charges.times(Charges.ofPod(task.podTemplate()), task.replicas()))));
  }

  /** The queue is named as for Volcano Global, or else as for an automatic PodGroup. */
  private static Demand of(Deployment deployment) {
    PodTemplateSpec template = Serialization.shared().clone(deployment.getSpec().getTemplate());
    ObjectMeta metadata = Objects.requireNonNullElseGet(template.getMetadata(), ObjectMeta::new);
    Map<String, String> annotations = Absent.asEmpty(metadata.getAnnotations());
    String queue =
        Stream.of(
                Absent.asEmpty(metadata.getLabels()).get(JobNames.QUEUE_NAME),
                annotations.get(JobNames.QUEUE_NAME),
                annotations.get(Names.QUEUE_NAME),
                Metadata.annotations(deployment).get(Names.QUEUE_NAME))
            .filter(name -> name != null && !name.isEmpty())
            .findFirst()
            .orElse(Queue.DEFAULT);
    return new Demand(
        queue,
        template.getSpec().getPriorityClassName(),
        null,
        Charges.times(
            Charges.ofPod(template),
            Objects.requireNonNullElse(deployment.getSpec().getReplicas(), 1)));
  }
}
