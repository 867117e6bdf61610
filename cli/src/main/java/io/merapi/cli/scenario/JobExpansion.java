package io.merapi.cli.scenario;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.merapi.api.SchedulerNames;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.translate.JobGroups;
import io.merapi.translate.TemplatePods;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/** Makes the pods of a Job, as its controller would at its start. */
final class JobExpansion {
  private final Job job;
  private final JobSpec spec;

  JobExpansion(Job job) {
    this.job = job;
    spec = job.getSpec();
  }

  boolean isActive() {
    return job.getStatus().phase().isActive();
  }

  boolean hasDependencies() {
    return spec.tasks().stream().anyMatch(task -> task.dependsOn() != null);
  }

  List<Pod> podsIn(String group, String schedulerName) {
    List<Pod> pods = new ArrayList<>();
    for (int index = 0; index < spec.tasks().size(); index++) {
      for (int rank = 0; rank < spec.tasks().get(index).replicas(); rank++) {
        Pod pod = podOf(index, rank, group);
        if (SchedulerNames.of(pod).isEmpty()) {
          pod.getSpec().setSchedulerName(schedulerName);
        }
        pods.add(pod);
      }
    }
    return pods;
  }

  private Pod podOf(int index, int rank, String group) {
    TaskSpec task = spec.tasks().get(index);
    Pod pod =
        TemplatePods.of(job, task, JobGroups.taskName(spec, index), group, VgpuResources.DEFAULT);
    // That pod gets the benefit of every doubt, which would start it on a cordoned node.
    PodSpec written = task.podTemplate().getSpec();
    pod.getSpec().setTolerations(written.getTolerations());
    pod.getSpec().setVolumes(written.getVolumes());
    ObjectMeta metadata = pod.getMetadata();
    metadata.setName(
        JobNames.pod(job.getMetadata().getName(), JobGroups.taskName(spec, index), rank));
    metadata.setUid(null);
    metadata.setOwnerReferences(List.of(job.asOwner()));
    metadata.setLabels(new HashMap<>(metadata.getLabels()));
    metadata.getLabels().put(JobNames.TASK_INDEX, Integer.toString(rank));
    if (task.partitionPolicy() != null) {
      int partition = rank / Math.max(1, task.partitionPolicy().partitionSize());
      metadata.getLabels().put(JobNames.PARTITION_ID, Integer.toString(partition));
    }
    if (pod.getSpec().getPriorityClassName() == null) {
      pod.getSpec().setPriorityClassName(spec.priorityClassName());
    }
    return pod;
  }
}
