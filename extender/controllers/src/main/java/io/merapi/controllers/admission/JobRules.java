package io.merapi.controllers.admission;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpec;
import io.merapi.api.Fault;
import io.merapi.api.Metadata;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.JobVolume;
import io.merapi.api.batch.TaskSpec;
import io.merapi.controllers.plugin.JobPlugins;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * What is wrong with a job in itself, whatever else the cluster holds. The odd wording of some
 * messages is that which Volcano's clients match.
 */
public final class JobRules {
  private static final int MOST_REPLICAS = 65_535;

  private final Job job;
  private final JobSpec spec;
  private final Findings findings = new Findings();

  private JobRules(Job job) {
    this.job = job;
    spec = job.getSpec();
  }

  /** For a job with its {@linkplain JobDefaults defaults}. It reads every pod template. */
  public static List<Fault> faults(Job job, JobPlugins plugins) {
    return check(job, each -> Findings.of(plugins.faults(each))).faults();
  }

  static Findings check(Job job, Function<Job, Findings> pluginRules) {
    JobRules rules = new JobRules(job);
    rules.checkJob();
    rules.checkTasks();
    rules.checkVolumes();
    return rules.findings.and(pluginRules.apply(job));
  }

  /** Only the controller may give a volume both fields, and it does so later. */
  static Findings checkNew(Job job, Function<Job, Findings> pluginRules) {
    Findings findings = check(job, pluginRules);
    List<JobVolume> volumes = job.getSpec().volumes();
    for (int index = 0; index < volumes.size(); index++) {
      if (volumes.get(index).volumeClaim() != null && !claimName(volumes.get(index)).isEmpty()) {
        findings.fault(
            pathOfVolume(index),
            "conflict: give volumeClaimName to use a claim that exists, or volumeClaim to create one, but not both");
      }
    }
    return findings;
  }

  static String pathOfTask(int index) {
    return "spec.tasks[" + index + "]";
  }

  static String pathOfVolume(int index) {
    return "spec.volumes[" + index + "]";
  }

  static String claimName(JobVolume volume) {
    return requireNonNullElse(volume.volumeClaimName(), "");
  }

  private void checkJob() {
    if (spec.tasks().isEmpty()) {
      findings.fault("spec.tasks", "No task specified in job spec");
    } else if (spec.minAvailable() > spec.replicas()) {
      findings.fault(
          "spec.minAvailable",
          "job 'minAvailable' should not be greater than total replicas in tasks (%d > %d)"
              .formatted(spec.minAvailable(), spec.replicas()));
    }
    if (requireNonNullElse(spec.minSuccess(), 0) > spec.replicas()) {
      findings.warn(
          "spec.minSuccess",
          "is more than the %d replicas, so the job fails unless it is scaled up"
              .formatted(spec.replicas()));
    }
    PolicyRules.checkDuration("spec.runningEstimate", spec.runningEstimate(), findings);
    TopologyRules.check("spec", spec.networkTopology(), findings);
    findings.and(PolicyRules.checkOfJob(spec));
    Metadata.annotation(job, JobNames.MAX_CONTAINER_RESTARTS)
        .filter(text -> !text.matches("0*[1-9]\\d{0,8}"))
        .ifPresent(text ->
            findings.fault(
                Field.annotation(JobNames.MAX_CONTAINER_RESTARTS),
                "\"%s\" must be a positive integer of at most 9 digits".formatted(text)));
  }

  private void checkTasks() {
    Set<String> names = new HashSet<>();
    for (int index = 0; index < spec.tasks().size(); index++) {
      TaskSpec task = spec.tasks().get(index);
      String path = pathOfTask(index);
      if (!names.add(task.name())) {
        findings.fault(path + ".name", "duplicated task name " + task.name());
      }
      checkSize(path, task);
      checkPodNames(path, task);
      checkPartitions(path, task);
      findings.and(PolicyRules.checkOfTask(path, task));
      findings.and(TemplateRules.check(path, task));
    }
    findings.and(DependencyRules.check(spec.tasks()));
  }

  private void checkSize(String path, TaskSpec task) {
    if (task.replicas() > MOST_REPLICAS) {
      findings.fault(
          path + ".replicas",
          "must be at most %d, not %d".formatted(MOST_REPLICAS, task.replicas()));
    }
    if (task.minimum() > task.replicas()) {
      findings.fault(
          path + ".minAvailable",
          "'minAvailable' is greater than 'replicas' %s (%d > %d)"
              .formatted(inTask(task), task.minimum(), task.replicas()));
    }
  }

  /** Volcano measures one name for each task. A host name must fit at the highest index too. */
  private void checkPodNames(String path, TaskSpec task) {
    int index = spec.plugins().containsKey("svc") ? Math.max(0, task.replicas() - 1) : 0;
    String pod = JobNames.pod(job.getMetadata().getName(), task.name(), index);
    if (pod.length() > Syntax.LONGEST_LABEL) {
      findings.fault(
          path + ".name",
          "the pod name %s must be no more than 63 characters: shorten the name of the job or of the task"
              .formatted(pod));
    }
  }

  private void checkPartitions(String path, TaskSpec task) {
    TaskSpec.PartitionPolicy policy = task.partitionPolicy();
    if (policy == null) {
      return;
    }
    String place = path + ".partitionPolicy";
    TopologyRules.check(place, policy.networkTopology(), findings);
    long size = policy.partitionSize();
    if (policy.totalPartitions() <= 0) {
      findings.fault(
          place + ".totalPartitions", "'TotalPartitions' must be greater than 0 " + inTask(task));
    }
    if (size <= 0) {
      findings.fault(
          place + ".partitionSize", "'PartitionSize' must be greater than 0 " + inTask(task));
      return;
    }
    if (policy.totalPartitions() > 0 && task.replicas() != policy.totalPartitions() * size) {
      findings.fault(
          path + ".replicas",
          "'Replicas' are not equal to TotalPartitions*PartitionSize %s (%d, not %d)"
              .formatted(inTask(task), task.replicas(), policy.totalPartitions() * size));
    }
    if (policy.minPartitions() > 0 && task.minimum() != policy.minPartitions() * size) {
      findings.fault(
          path + ".minAvailable",
          "'MinAvailable' is not equal to MinPartitions*PartitionSize %s (%d, not %d)"
              .formatted(inTask(task), task.minimum(), policy.minPartitions() * size));
    }
  }

  private void checkVolumes() {
    Set<String> mountPaths = new HashSet<>();
    for (int index = 0; index < spec.volumes().size(); index++) {
      JobVolume volume = spec.volumes().get(index);
      String path = pathOfVolume(index);
      if (requireNonNullElse(volume.mountPath(), "").isEmpty()) {
        findings.fault(path + ".mountPath", "mountPath is required");
      } else if (!mountPaths.add(volume.mountPath())) {
        findings.fault(path + ".mountPath", "duplicated mountPath: " + volume.mountPath());
      }
      String name = claimName(volume);
      if (name.isEmpty() && volume.volumeClaim() == null) {
        findings.fault(path, "either VolumeClaim or VolumeClaimName must be specified");
      } else if (!name.isEmpty() && !Syntax.isSubdomain(name)) {
        findings.fault(
            path + ".volumeClaimName",
            "invalid VolumeClaimName %s: it may have lower-case letters, digits and inner '-' or '.'"
                .formatted(name));
      }
      Shapes.check(
          Field.of(path + ".volumeClaim", volume.volumeClaim()),
          PersistentVolumeClaimSpec.class,
          findings);
    }
  }

  private String inTask(TaskSpec task) {
    return "in task: %s, job: %s".formatted(task.name(), job.getMetadata().getName());
  }
}
