package io.merapi.controllers.flow;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.merapi.api.Fault;
import io.merapi.api.Metadata;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.flow.FlowNames;
import io.merapi.api.flow.JobFlow;
import io.merapi.api.flow.JobFlowSpec;
import io.merapi.api.flow.JobFlowStatus;
import io.merapi.api.flow.JobFlowStatus.Phase;
import io.merapi.api.flow.JobTemplate;
import io.merapi.controllers.flow.Standing.Unmade;
import io.merapi.controllers.owner.Notice;
import io.merapi.controllers.owner.Plan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides what a flow does now. */
final class FlowPlanner {
  private static final String ROUND_VARIABLE = "MERAPI_FLOW_ROUND";
  private static final int LONGEST_LABEL = 63;

  private final JobFlow flow;
  private final List<Job> jobs;
  private final Surroundings surroundings;
  private final FlowGraph graph;
  private final FlowStatuses statuses;
  private final ProbeJudge probes;
  private final List<Job> create = new ArrayList<>();
  private final List<Notice> obstacles = new ArrayList<>();
  private final Map<String, String> unmade = new HashMap<>();

  private FlowPlanner(JobFlow flow, List<Job> jobs, Surroundings surroundings, Instant now) {
    this.flow = flow;
    this.jobs = jobs;
    this.surroundings = surroundings;
    graph = new FlowGraph(flow);
    statuses = new FlowStatuses(flow.getStatus(), jobs, now);
    probes = new ProbeJudge(graph, jobs, surroundings);
  }

  static Plan<JobFlowStatus> plan(
      JobFlow flow, List<Job> jobs, Surroundings surroundings, Instant now) {
    return new FlowPlanner(flow, jobs, surroundings, now).decide(now);
  }

  private Plan<JobFlowStatus> decide(Instant now) {
    Phase before = flow.getStatus().phase();
    boolean closed = before.finished() || flow.isMarkedForDeletion();
    Phase phase = before.finished() ? before : closed ? Phase.TERMINATING : unfinishedPhase();
    List<Fault> faults = JobFlowRules.faults(flow, graph);
    if (faults.isEmpty()) {
      var progress = new Progress(graph, this::standingOf, closed ? (_, _) -> false : probes);
      phase = closed ? phase : conclusion(progress).orElse(phase);
      follow(progress, phase);
    } else if (!closed) {
      faults.forEach(fault -> obstacles.add(Notice.warning("InvalidFlow", fault.toString())));
    }
    List<Notice> news = new ArrayList<>(statuses.news());
    if (phase == Phase.SUCCEED && before != Phase.SUCCEED) {
      news.add(Notice.normal("Succeeded", "Every step has finished or been skipped"));
    }
    boolean clearAway =
        phase == Phase.SUCCEED
            && flow.getSpec().jobRetainPolicy() == JobFlowSpec.RetainPolicy.DELETE;
    return new Plan<>(
        statuses.status(phase, unmade),
        jobs.stream().filter(job -> clearAway && !job.isMarkedForDeletion()).toList(),
        create,
        news,
        obstacles,
        // Pods are not watched for a flow's sake.
        probes.looksAtPods() ? now.plus(Prober.PERIOD) : null);
  }

  private Phase unfinishedPhase() {
    boolean begun =
        flow.getStatus().phase() == Phase.RUNNING
            || statuses.made().values().stream()
                .anyMatch(job -> !JobPhase.PENDING.toString().equals(job.phase()));
    return begun ? Phase.RUNNING : Phase.PENDING;
  }

  private static Optional<Phase> conclusion(Progress progress) {
    if (!progress.failures().isEmpty()) {
      return Optional.of(Phase.FAILED);
    }
    return Optional.of(Phase.SUCCEED)
        .filter(_ -> progress.runs().values().stream().allMatch(Standing::isSettled));
  }

  private void follow(Progress progress, Phase phase) {
    boolean open = phase == Phase.PENDING || phase == Phase.RUNNING;
    progress
        .runs()
        .forEach((run, standing) -> {
          if (standing instanceof Unmade) {
            unmade.put(
                run.jobName(flow), open && standing != Unmade.SKIPPED ? "Waiting" : "Skipped");
          }
          if (open && standing == Unmade.READY) {
            start(run);
          }
        });
    if (open) {
      obstacles.addAll(probes.obstacles());
    } else if (phase == Phase.FAILED) {
      progress.failures().forEach(why -> obstacles.add(Notice.warning("Failed", why)));
    }
  }

  private Optional<Standing> standingOf(Run run) {
    String name = run.jobName(flow);
    return Optional.ofNullable(statuses.made().get(name))
        .map(job ->
            Outcome.of(job)
                .<Standing>map(Standing.Ended::new)
                .orElseGet(() -> new Standing.Live(name)));
  }

  private void start(Run run) {
    surroundings
        .template(run.step())
        .ifPresentOrElse(
            template -> create.add(job(run, template)),
            () ->
                obstacles.add(
                    Notice.warning(
                        "MissingTemplate",
                        "Step %s waits for a JobTemplate of its name".formatted(run.step()))));
  }

  private Job job(Run run, JobTemplate template) {
    var metadata = new ObjectMetaBuilder().withName(run.jobName(flow));
    // A flow's job has no other way to get the settings that Volcano's spec has no field for.
    Metadata.annotations(template).entrySet().stream()
        .filter(annotation -> annotation.getKey().startsWith("merapi.io/"))
        .forEach(
            annotation -> metadata.addToAnnotations(annotation.getKey(), annotation.getValue()));
    mark(metadata, FlowNames.CREATED_BY_FLOW, flow);
    mark(metadata, FlowNames.CREATED_BY_TEMPLATE, template);
    JobSpec spec =
        graph
            .patch(run.step())
            .map(patch -> SpecPatch.apply(template.getSpec(), patch))
            .orElse(template.getSpec());
    if (graph.loopOf(run.step()).isPresent()) {
      metadata.addToAnnotations(FlowNames.ROUND, Integer.toString(run.round()));
      spec = SpecPatch.withVariable(spec, ROUND_VARIABLE, Integer.toString(run.round()));
    }
    Job job = new Job();
    job.setMetadata(metadata.build());
    job.setSpec(spec);
    return job;
  }

  private static void mark(ObjectMetaBuilder metadata, String key, HasMetadata source) {
    String value = source.getMetadata().getNamespace() + "." + source.getMetadata().getName();
    metadata.addToAnnotations(key, value);
    if (value.length() <= LONGEST_LABEL) {
      metadata.addToLabels(key, value);
    }
  }
}
