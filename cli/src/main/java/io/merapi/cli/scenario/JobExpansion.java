package io.merapi.cli.scenario;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.SchedulerNames;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupSpec;
import io.merapi.api.scheduling.SubGroupPolicy;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.translate.TemplatePods;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes the PodGroup and the pods of a Job, as its controller would at its start. */
final class JobExpansion {
  private static final Set<JobPhase> ACTIVE =
      Set.of(JobPhase.PENDING, JobPhase.RUNNING, JobPhase.RESTARTING);

  private final Job job;
  private final JobSpec spec;

  JobExpansion(Job job) {
    this.job = job;
    spec = job.getSpec();
  }

  boolean isActive() {
    JobPhase phase = job.getStatus().state().phase();
    return phase == null || ACTIVE.contains(phase);
  }

  boolean hasDependencies() {
    return spec.tasks().stream().anyMatch(task -> task.dependsOn() != null);
  }

  PodGroup group() {
    Map<String, String> annotations = new HashMap<>(Metadata.annotations(job));
    if (spec.runningEstimate() != null) {
      annotations.put(Names.RUNNING_ESTIMATE, spec.runningEstimate());
    }
    Map<String, Integer> minimums = new HashMap<>();
    List<SubGroupPolicy> subGroups = new ArrayList<>();
    for (int index = 0; index < spec.tasks().size(); index++) {
      TaskSpec task = spec.tasks().get(index);
      minimums.put(nameOf(index), task.minimum());
      TaskSpec.PartitionPolicy partitions = task.partitionPolicy();
      if (partitions != null) {
        LabelSelector selector =
            new LabelSelector(List.of(), Map.of(Names.TASK_SPEC, nameOf(index)));
        subGroups.add(
            new SubGroupPolicy(
                nameOf(index),
                partitions.partitionSize(),
                partitions.minPartitions(),
                selector,
                List.of(JobNames.PARTITION_ID),
                partitions.networkTopology()));
      }
    }
    PodGroup group = new PodGroup();
    group.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(job.getMetadata().getNamespace())
            .withName(job.getMetadata().getName())
            .withLabels(Metadata.labels(job))
            .withAnnotations(annotations)
            .build());
    int minMember =
        spec.minAvailable() > 0
            ? spec.minAvailable()
            : Math.clamp(spec.sumOfTaskMinimums(), 0, Integer.MAX_VALUE);
    group.setSpec(
        new PodGroupSpec(
            minMember,
            minimums,
            Map.of(),
            spec.queue(),
            spec.priorityClassName(),
            spec.networkTopology(),
            subGroups));
    return group;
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
    Pod pod = TemplatePods.of(job, task, nameOf(index), group, VgpuResources.DEFAULT);
    // That pod gets the benefit of every doubt, which would start it on a cordoned node.
    PodSpec written = task.podTemplate().getSpec();
    pod.getSpec().setTolerations(written.getTolerations());
    pod.getSpec().setVolumes(written.getVolumes());
    ObjectMeta metadata = pod.getMetadata();
    metadata.setName(JobNames.pod(job.getMetadata().getName(), nameOf(index), rank));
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

  private String nameOf(int index) {
    String name = spec.tasks().get(index).name();
    return name.isEmpty() ? "default" + index : name;
  }
}
