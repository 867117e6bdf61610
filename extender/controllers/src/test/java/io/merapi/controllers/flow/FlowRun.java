package io.merapi.controllers.flow;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.flow.FlowNames;
import io.merapi.api.flow.JobFlow;
import io.merapi.api.flow.JobFlowStatus;
import io.merapi.api.flow.JobTemplate;
import io.merapi.controllers.owner.Notice;
import io.merapi.controllers.owner.Plan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A flow, its jobs and their pods in memory. Each finished job is deleted once it has been seen.
 */
final class FlowRun implements Surroundings {
  static final KubernetesSerialization YAML = new KubernetesSerialization();
  private static final String TEMPLATE =
      """
      metadata: {namespace: team, name: %s}
      spec:
        tasks: [{name: %s, replicas: 10, minAvailable: 2, template: {spec: {containers: [{name: main}]}}}]
      """;

  final JobFlow flow;
  final Map<String, Job> jobs = new LinkedHashMap<>();
  final Map<String, Pod> pods = new HashMap<>();
  final Set<String> missingTemplates = new HashSet<>();
  final Map<String, String> templateAnnotations = new HashMap<>();
  final Set<Call> calls = new HashSet<>();
  final List<String> made = new ArrayList<>();
  final List<String> reasons = new ArrayList<>();
  List<String> obstacles = List.of();
  Optional<String> answer = Optional.of("has not answered yet");
  private Instant now = Instant.parse("2026-01-01T00:00:00Z");

  FlowRun(JobFlow flow) {
    this.flow = flow;
  }

  /**
   * Steps are written as "a b:a c:a,b", or as YAML in brackets. Each job's one task has its step's
   * name.
   */
  static JobFlow flow(String steps, String branches, String loops) {
    String list =
        steps.startsWith("[")
            ? steps
            : Stream.of(steps.split(" "))
                .map(step -> (step + ":").split(":", -1))
                .map(
                    parts -> "{name: %s, dependsOn: {targets: [%s]}}".formatted(parts[0], parts[1]))
                .toList()
                .toString();
    JobFlow flow =
        YAML.unmarshal(
            "metadata: {namespace: team, name: f}\nspec: {flows: %s}".formatted(list),
            JobFlow.class);
    flow.getMetadata()
        .setAnnotations(
            new HashMap<>(Map.of(FlowNames.BRANCHES, branches, FlowNames.LOOPS, loops)));
    return flow;
  }

  static FlowRun start(String steps, String branches, String loops) {
    JobFlow flow = flow(steps, branches, loops);
    assertThat(JobFlowRules.faults(flow)).isEmpty();
    return new FlowRun(flow).settle();
  }

  /** Carries out plans until one has nothing to do. The status is stored as text in between. */
  FlowRun settle() {
    for (int turn = 0; turn < 5; turn++) {
      now = now.plusSeconds(1);
      calls.clear();
      Plan<JobFlowStatus> plan = FlowPlanner.plan(flow, List.copyOf(jobs.values()), this, now);
      obstacles = plan.obstacles().stream().map(Notice::message).toList();
      if (plan.status().equals(flow.getStatus())
          && plan.create().isEmpty()
          && plan.delete().isEmpty()) {
        assertThat(plan.news()).isEmpty();
        return this;
      }
      plan.news().forEach(notice -> reasons.add(notice.reason()));
      flow.setStatus(YAML.unmarshal(YAML.asJson(plan.status()), JobFlowStatus.class));
      jobs.values()
          .removeIf(job -> job.getStatus().phase().finished() || plan.delete().contains(job));
      for (Job job : plan.create()) {
        String name = job.getMetadata().getName().substring("f-".length());
        assertThat(made).doesNotContain(name);
        job.getMetadata().setUid("uid-" + name);
        job.getMetadata().setCreationTimestamp(now.toString());
        made.add(name);
        jobs.put(name, job);
      }
    }
    throw new AssertionError("it never comes to rest");
  }

  Job job(String name) {
    return requireNonNull(jobs.get(name), name + " is not among " + jobs.keySet());
  }

  /** The counts are of its pods, such as "Failed: 3". */
  void set(String name, String phase, String counts) {
    String task = job(name).getSpec().tasks().getFirst().name();
    job(name)
        .setStatus(
            YAML.unmarshal(
                "state: {phase: %s}\ntaskStatusCount: {%s: {phase: {%s}}}"
                    .formatted(phase, task, counts),
                JobStatus.class));
    settle();
  }

  /**
   * Ends the oldest job until none is left. Outcomes are like "a=Failed b=Completed/3", with a
   * number of failed pods.
   */
  void finishAll(String outcomes) {
    while (!jobs.isEmpty()) {
      String name = jobs.keySet().iterator().next();
      String[] outcome =
          Stream.of(outcomes.split(" "))
              .filter(each -> each.startsWith(name + "="))
              .map(each -> each.substring(name.length() + 1) + "/0")
              .findFirst()
              .orElse("Completed/0")
              .split("/", -1);
      set(name, outcome[0], "Failed: " + outcome[1]);
    }
  }

  JobFlowStatus status() {
    return flow.getStatus();
  }

  @Nullable String phaseOf(String name) {
    return requireNonNull(status().conditions().get("f-" + name)).phase();
  }

  @Override
  public Optional<JobTemplate> template(String name) {
    JobTemplate template = YAML.unmarshal(TEMPLATE.formatted(name, name), JobTemplate.class);
    template.getMetadata().setAnnotations(templateAnnotations);
    return Optional.of(template).filter(_ -> !missingTemplates.contains(name));
  }

  @Override
  public Optional<Pod> pod(String name) {
    return Optional.ofNullable(pods.get(name));
  }

  @Override
  public Optional<String> failureOf(Call call) {
    calls.add(call);
    return answer;
  }
}
