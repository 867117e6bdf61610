package io.merapi.translate;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupSpec;
import io.merapi.api.scheduling.SubGroupPolicy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes the PodGroup of a Job, as its controller would at its start. */
public final class JobGroups {
  private JobGroups() {}

  /** It has the Job's own name. */
  public static PodGroup of(Job job) {
    JobSpec spec = job.getSpec();
    Map<String, String> annotations = new HashMap<>(Metadata.annotations(job));
    if (spec.runningEstimate() != null) {
      annotations.put(Names.RUNNING_ESTIMATE, spec.runningEstimate());
    }
    Map<String, Integer> minimums = new HashMap<>();
    List<SubGroupPolicy> subGroups = new ArrayList<>();
    for (int index = 0; index < spec.tasks().size(); index++) {
      TaskSpec task = spec.tasks().get(index);
      String name = taskName(spec, index);
      minimums.put(name, task.minimum());
      Optional.ofNullable(task.partitionPolicy())
          .ifPresent(partitions -> subGroups.add(subGroupsOf(name, partitions)));
    }
    PodGroup group = new PodGroup();
    group.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(job.getMetadata().getNamespace())
            .withName(job.getMetadata().getName())
            .withLabels(Metadata.labels(job))
            .withAnnotations(annotations)
            .build());
    group.setSpec(
        new PodGroupSpec(
            minimumOf(spec),
            minimums,
            Map.of(),
            spec.queue(),
            spec.priorityClassName(),
            spec.networkTopology(),
            subGroups));
    return group;
  }

  public static String taskName(JobSpec spec, int index) {
    String name = spec.tasks().get(index).name();
    return name.isEmpty() ? "default" + index : name;
  }

  static int minimumOf(JobSpec spec) {
    return spec.minAvailable() > 0
        ? spec.minAvailable()
        : Math.clamp(spec.sumOfTaskMinimums(), 0, Integer.MAX_VALUE);
  }

  private static SubGroupPolicy subGroupsOf(String task, TaskSpec.PartitionPolicy partitions) {
    return new SubGroupPolicy(
        task,
        partitions.partitionSize(),
        partitions.minPartitions(),
        new LabelSelector(List.of(), Map.of(Names.TASK_SPEC, task)),
        List.of(JobNames.PARTITION_ID),
        partitions.networkTopology());
  }
}
