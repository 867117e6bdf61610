package io.merapi.controllers.job;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.merapi.api.Lane;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.schema.Absent;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.controllers.plugin.JobPlugins;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes a job's pods from its templates. */
final class PodFactory {
  private static final List<String> INHERITED_LABELS =
      List.of(Names.PREEMPTABLE, Names.COOLDOWN_TIME);
  private static final List<String> INHERITED_ANNOTATIONS =
      List.of(
          Names.PREEMPTABLE,
          Names.COOLDOWN_TIME,
          Names.REVOCABLE_ZONE,
          Names.MIN_AVAILABLE,
          Names.MAX_UNAVAILABLE);

  private final Job job;
  private final String group;
  private final JobPlugins.Outfitter outfitter;
  private @Nullable Boolean needsOneLane;

  /** The job has its defaults, and the status that the pods are to carry. */
  PodFactory(Job job, String group, JobPlugins.Outfitter outfitter) {
    this.job = job;
    this.group = group;
    this.outfitter = outfitter;
  }

  Pod podFor(Slot slot) {
    TaskSpec task = job.getSpec().task(slot.task()).orElseThrow();
    PodTemplateSpec template = task.podTemplate();
    Pod pod = new Pod();
    pod.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(job.getMetadata().getNamespace())
            .withName(slot.podName(job))
            .withOwnerReferences(job.asOwner())
            .withFinalizers(JobNames.TRACKING)
            .withLabels(labels(template.getMetadata(), task, slot))
            .withAnnotations(annotations(template.getMetadata(), task, slot))
            .build());
    PodSpec spec = template.getSpec();
    pod.setSpec(spec);
    if (isUnset(spec.getSchedulerName())) {
      spec.setSchedulerName(job.getSpec().schedulerName());
    }
    if (isUnset(spec.getPriorityClassName())) {
      spec.setPriorityClassName(job.getSpec().priorityClassName());
    }
    mountClaims(spec);
    outfitter.outfit(pod, task, slot.index());
    return pod;
  }

  private Map<String, String> labels(ObjectMeta template, TaskSpec task, Slot slot) {
    Map<String, String> labels =
        common(template.getLabels(), Metadata.labels(job), INHERITED_LABELS, slot);
    labels.put(JobNames.JOB_NAMESPACE, job.getMetadata().getNamespace());
    if (task.partitionPolicy() != null) {
      labels.put(
          JobNames.PARTITION_ID,
          String.valueOf(slot.index() / task.partitionPolicy().partitionSize()));
    }
    return labels;
  }

  private Map<String, String> annotations(ObjectMeta template, TaskSpec task, Slot slot) {
    Map<String, String> annotations =
        common(template.getAnnotations(), Metadata.annotations(job), INHERITED_ANNOTATIONS, slot);
    if (Metadata.annotations(job).containsKey(Names.MIN_AVAILABLE)) {
      annotations.remove(Names.MAX_UNAVAILABLE);
    }
    // A template that was copied from such a pod would have each new one deleted.
    annotations.remove(Member.OUT_OF_SYNC);
    // Only a binding may grant cards, and these pods are made with the rights of the one who binds.
    annotations.remove(VgpuNames.GRANTS);
    annotations.remove(VgpuNames.GRANT_NODE);
    if (needsOneLane()) {
      annotations.put(Names.LANE, Lane.EXTENDER.toString());
    }
    annotations.put(Names.GROUP_NAME, group);
    annotations.put(JobNames.JOB_VERSION, String.valueOf(job.getStatus().version()));
    annotations.put(JobNames.RETRY_COUNT, String.valueOf(job.getStatus().retryCount()));
    annotations.put(JobNames.TEMPLATE_UID, job.getMetadata().getName() + "-" + task.name());
    if (task.topologyPolicy() != null) {
      annotations.put(JobNames.NUMA_POLICY, task.topologyPolicy().text());
    }
    return annotations;
  }

  private Map<String, String> common(
      @Nullable Map<String, String> ofTemplate,
      Map<String, String> ofJob,
      List<String> inherited,
      Slot slot) {
    Map<String, String> entries = new HashMap<>(Absent.asEmpty(ofTemplate));
    inherited.forEach(
        key -> Optional.ofNullable(ofJob.get(key)).ifPresent(value -> entries.put(key, value)));
    entries.put(JobNames.JOB_NAME, job.getMetadata().getName());
    entries.put(JobNames.QUEUE_NAME, job.getSpec().queue());
    entries.put(Names.TASK_SPEC, slot.task());
    entries.put(JobNames.TASK_INDEX, String.valueOf(slot.index()));
    return entries;
  }

  /** kube-scheduler cannot see the members that wait in the direct lane. */
  private synchronized boolean needsOneLane() {
    if (needsOneLane == null) {
      List<TaskSpec> tasks = job.getSpec().tasks();
      needsOneLane =
          tasks.size() > 1
              && tasks.stream()
                  .map(task -> task.podTemplate().getSpec())
                  .anyMatch(
                      pod -> Lane.needsPeers(pod) && Lane.needOfKubeScheduler(pod).isPresent());
    }
    return needsOneLane;
  }

  private void mountClaims(PodSpec spec) {
    List<String> claims = Claims.names(job);
    for (int index = 0; index < claims.size(); index++) {
      // The kubelet hangs on a pod that has one claim as two volumes.
      int first = claims.indexOf(claims.get(index));
      String name = "job-volume-" + first;
      if (first == index) {
        spec.setVolumes(
            with(
                spec.getVolumes(),
                new VolumeBuilder()
                    .withName(name)
                    .withNewPersistentVolumeClaim(claims.get(index), null)
                    .build()));
      }
      VolumeMount mount =
          new VolumeMountBuilder()
              .withName(name)
              .withMountPath(job.getSpec().volumes().get(index).mountPath())
              .build();
      spec.getContainers()
          .forEach(
              container -> container.setVolumeMounts(with(container.getVolumeMounts(), mount)));
    }
  }

  private static <T> List<T> with(@Nullable List<T> list, T last) {
    List<T> longer = new ArrayList<>(Absent.asEmpty(list));
    longer.add(last);
    return longer;
  }

  private static boolean isUnset(@Nullable String text) {
    return text == null || text.isEmpty();
  }
}
