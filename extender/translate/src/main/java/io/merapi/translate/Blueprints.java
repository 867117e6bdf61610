package io.merapi.translate;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.schema.Absent;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.spec.Blueprint;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.PodSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out from a Job which pods its PodGroup is going to have. */
final class Blueprints {
  /** On a Job: "false" if its pods will be easier to place than its templates say. */
  private static final String ADMIT_BY_TEMPLATES = "merapi.io/admit-by-templates";

  /** A larger job is left to its real pods, so that one object cannot tie the engine up. */
  private static final int MOST_PODS = 10_000;

  private enum Answer {
    TRUE,
    FALSE
  }

  private final Pods pods;
  private final VgpuResources vgpu;
  private final Map<String, Job> jobs = new HashMap<>();
  private final Map<GroupRef, Job> jobsByName = new HashMap<>();
  private boolean followsJobs;

  Blueprints(Pods pods, VgpuResources vgpu) {
    this.pods = pods;
    this.vgpu = vgpu;
  }

  /** The names that a job's PodGroup can have. Volcano's older releases used the job's own. */
  static List<String> groupNamesOf(Job job) {
    return List.of(JobNames.podGroup(job), job.getMetadata().getName());
  }

  @Nullable Job jobOf(Pod pod) {
    return Job.ownerOf(pod).map(owner -> jobs.get(owner.getUid())).orElse(null);
  }

  void followJobs() {
    followsJobs = true;
  }

  void describe(Job job, boolean exists) {
    jobs.compute(job.getMetadata().getUid(), (_, _) -> exists ? job : null);
    jobsByName.compute(refOf(job), (_, _) -> exists ? job : null);
  }

  /** That of the stored Job of this one's name, or else one that no PodGroup can have. */
  String groupNameFor(Job job) {
    Job stored = jobsByName.get(refOf(job));
    return stored == null ? job.getMetadata().getName() + "/foreseen" : JobNames.podGroup(stored);
  }

  /** With the claims that the pods name, which are left out where admission goes by templates. */
  Blueprint foresee(Job job, PodGroup group, ToIntFunction<String> priorities) {
    Blueprint blueprint = draw(job, group, priorities, true);
    if (blueprint.runs().isEmpty()) {
      throw new IllegalArgumentException(
          "the pods name a node or another scheduler, or there are none or more than " + MOST_PODS);
    }
    return blueprint;
  }

  /**
   * Null unless a Job controls the group.
   *
   * @param priorities the value of each priority class
   */
  @Nullable Blueprint of(
      GroupReading reading, ToIntFunction<String> priorities, Consumer<String> ignored) {
    OwnerReference owner = reading.job();
    if (owner == null) {
      return null;
    }
    if (!followsJobs || !reading.isPending()) {
      return Blueprint.BLANK;
    }
    Job job = jobs.get(owner.getUid());
    if (job == null) {
      // Its watch may be behind that of PodGroups, and admission is never taken back.
      return new Blueprint(
          List.of(),
          0,
          Map.of(),
          "Job %s, which controls the group, does not exist".formatted(owner.getName()));
    }
    if (new Marks(job, ignored).choice(ADMIT_BY_TEMPLATES, Answer.class).orElse(Answer.TRUE)
        == Answer.FALSE) {
      return Blueprint.BLANK;
    }
    try {
      return draw(job, reading.group(), priorities, false);
    } catch (RuntimeException _) {
      // Nothing has checked the templates yet. The API server names the fault, once it gets a pod.
      return Blueprint.BLANK;
    }
  }

  private Blueprint draw(
      Job job, PodGroup group, ToIntFunction<String> priorities, boolean withClaims) {
    JobSpec spec = job.getSpec();
    // A task that depends on another joins it while that runs, so the two must fit together.
    boolean growsLater =
        job.getStatus().succeeded() == 0
            && spec.tasks().stream().anyMatch(task -> task.dependsOn() != null);
    int minMember =
        Math.max(group.getSpec().minMember(), growsLater ? JobGroups.minimumOf(spec) : 1);
    Map<String, Integer> minTaskMember = new HashMap<>(group.getSpec().minTaskMember());
    List<Blueprint.Run> runs = new ArrayList<>();
    long total = 0;
    for (int index = 0; index < spec.tasks().size(); index++) {
      TaskSpec task = spec.tasks().get(index);
      String name = JobGroups.taskName(spec, index);
      int count =
          task.partitionPolicy() == null ? Math.min(task.replicas(), minMember) : task.replicas();
      if (count <= 0) {
        continue;
      }
      total += count;
      Pod pod = TemplatePods.of(job, task, name, group.getMetadata().getName(), vgpu);
      if (total > MOST_PODS || !pods.willBePlanned(pod)) {
        return Blueprint.BLANK;
      }
      String priorityClass =
          Optional.ofNullable(pod.getSpec().getPriorityClassName())
              .orElse(Objects.requireNonNullElse(spec.priorityClassName(), ""));
      pod.getSpec().setPriority(priorities.applyAsInt(priorityClass));
      if (withClaims) {
        pod.getSpec().setVolumes(claimsOf(spec, task));
      }
      runs.addAll(runsOf(pods.foresee(pod), count, task.partitionPolicy()));
      if (growsLater) {
        minTaskMember.put(name, task.minimum());
      }
    }
    return new Blueprint(runs, minMember, minTaskMember, null);
  }

  private static GroupRef refOf(Job job) {
    return new GroupRef(job.getMetadata().getNamespace(), job.getMetadata().getName());
  }

  private static List<Volume> claimsOf(JobSpec spec, TaskSpec task) {
    return Stream.concat(
            Absent.asEmpty(task.podTemplate().getSpec().getVolumes()).stream()
                .filter(volume -> volume.getPersistentVolumeClaim() != null),
            spec.volumes().stream()
                .filter(volume -> volume.volumeClaim() == null)
                .map(volume ->
                    new VolumeBuilder()
                        .withName(volume.volumeClaimName())
                        .withNewPersistentVolumeClaim(volume.volumeClaimName(), null)
                        .build()))
        .toList();
  }

  private static List<Blueprint.Run> runsOf(
      PodSpec sample, int count, TaskSpec.@Nullable PartitionPolicy partitions) {
    if (partitions == null) {
      return List.of(new Blueprint.Run(sample, count));
    }
    int size = Math.max(1, partitions.partitionSize());
    return IntStream.range(0, Math.ceilDiv(count, size))
        .mapToObj(
            id -> new Blueprint.Run(inPartition(sample, id), Math.min(size, count - id * size)))
        .toList();
  }

  private static PodSpec inPartition(PodSpec pod, int id) {
    Map<String, String> labels = new HashMap<>(pod.labels());
    labels.put(JobNames.PARTITION_ID, Integer.toString(id));
    return new PodSpec(
        pod.ref(),
        labels,
        pod.shape(),
        null,
        pod.phase(),
        false,
        pod.times(),
        pod.membership(),
        pod.grant());
  }
}
