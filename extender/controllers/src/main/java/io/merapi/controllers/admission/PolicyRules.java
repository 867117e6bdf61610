package io.merapi.controllers.admission;

import static java.util.Objects.requireNonNullElse;

import io.merapi.api.Durations;
import io.merapi.api.batch.JobAction;
import io.merapi.api.batch.JobEvent;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.LifecyclePolicy;
import io.merapi.api.batch.TaskSpec;
import io.merapi.kube.Failures;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules for one list of policies: a job's, or a task's. */
final class PolicyRules {
  private static final Set<JobEvent> ALLOWED =
      EnumSet.complementOf(
          EnumSet.of(JobEvent.POD_RUNNING, JobEvent.OUT_OF_SYNC, JobEvent.COMMAND_ISSUED));

  private final Findings findings = new Findings();
  private final Set<JobEvent> events = EnumSet.noneOf(JobEvent.class);
  private final Set<Integer> exitCodes = new HashSet<>();

  private final boolean ofOneTask;

  private PolicyRules(boolean ofOneTask) {
    this.ofOneTask = ofOneTask;
  }

  static Findings checkOfJob(JobSpec job) {
    return check(new PolicyRules(false), "spec.policies", job.policies(), job.tasks());
  }

  static Findings checkOfTask(String taskPath, TaskSpec task) {
    return check(new PolicyRules(true), taskPath + ".policies", task.policies(), List.of(task));
  }

  /** {@code tasks} are those to which the policies apply. */
  private static Findings check(
      PolicyRules rules, String path, List<LifecyclePolicy> policies, List<TaskSpec> tasks) {
    boolean partitioned = tasks.stream().anyMatch(task -> task.partitionPolicy() != null);
    for (int index = 0; index < policies.size(); index++) {
      String place = path + "[" + index + "]";
      rules.checkCause(place, policies.get(index));
      rules.checkEffect(place, policies.get(index), partitioned);
    }
    if (rules.events.contains(JobEvent.ANY) && rules.events.size() > 1) {
      rules.findings.fault(path, "if there's * here, no other policy should be here");
    }
    return rules.findings;
  }

  static void checkDuration(String path, @Nullable String text, Findings findings) {
    try {
      if (text != null && Durations.parse(text).isNegative()) {
        findings.fault(path, "must not be negative");
      }
    } catch (IllegalArgumentException failure) {
      findings.fault(path, Failures.describe(failure));
    }
  }

  private void checkCause(String path, LifecyclePolicy policy) {
    Integer exitCode = policy.exitCode();
    if (exitCode == null && policy.allEvents().isEmpty()) {
      findings.fault(path, "either event and exitCode should be specified");
    } else if (exitCode != null && !policy.allEvents().isEmpty()) {
      findings.fault(path, "must not specify event and exitCode simultaneously");
    }
    if (exitCode != null && exitCode == 0) {
      findings.fault(path + ".exitCode", "0 is not a valid error code");
    } else if (exitCode != null && !exitCodes.add(exitCode)) {
      findings.fault(path + ".exitCode", "duplicate exitCode " + exitCode);
    }
    for (JobEvent event : new LinkedHashSet<>(policy.allEvents())) {
      String place =
          path
              + (event == policy.event()
                  ? ".event"
                  : ".events[" + policy.events().indexOf(event) + "]");
      if (!ALLOWED.contains(event)) {
        findings.fault(
            place, "invalid policy event %s; valid events are %s".formatted(event, ALLOWED));
      } else if (!events.add(event)) {
        findings.fault(place, "duplicate event %s across different policies".formatted(event));
      } else if (event == JobEvent.JOB_UPDATED) {
        findings.warn(place, "has no effect, as nothing raises JobUpdated");
      } else if (event == JobEvent.UNKNOWN && ofOneTask) {
        findings.warn(place, "has no effect, as Unknown is raised for the whole job");
      } else if (event == JobEvent.POD_PENDING && policy.timeout() == null) {
        findings.warn(place, "has no effect, as PodPending matches only with a timeout");
      }
    }
  }

  private void checkEffect(String path, LifecyclePolicy policy, boolean partitioned) {
    JobAction action = JobAction.parse(policy.action()).orElse(null);
    if (action == null) {
      String invalid =
          "invalid policy action \"%s\"; valid actions are %s"
              .formatted(requireNonNullElse(policy.action(), ""), List.of(JobAction.values()));
      if (policy.exitCode() == null) {
        findings.fault(path + ".action", invalid);
      } else {
        // Volcano takes any action here, and so a manifest can exempt a code from later policies.
        findings.warn(path + ".action", "nothing is done on this exit code: " + invalid);
      }
    } else if (action == JobAction.RESUME_JOB) {
      findings.warn(path + ".action", "has no effect, as only a Command can resume a job");
    } else if (action == JobAction.RESTART_PARTITION && !partitioned) {
      findings.warn(
          path + ".action", "with no partitionPolicy, RestartPartition restarts the whole task");
    }
    checkDuration(path + ".timeout", policy.timeout(), findings);
  }
}
