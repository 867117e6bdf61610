package io.merapi.controllers.flow;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.batch.Job;
import io.merapi.api.flow.JobFlow;
import io.merapi.api.flow.JobFlowStatus;
import io.merapi.api.flow.JobTemplate;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Deferred;
import io.merapi.controllers.base.Facilities;
import io.merapi.controllers.owner.JobOwner;
import io.merapi.controllers.owner.OwnerLoop;
import io.merapi.controllers.owner.Plan;
import io.merapi.kube.Watch;
import io.micrometer.core.instrument.Gauge;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Runs JobFlows. */
public final class JobFlowController implements Controller {
  private final Facilities facilities;
  private final Watch<JobTemplate> templates;
  private final Watch<Pod> pods;
  private final OwnerLoop<JobFlow, JobFlowStatus> loop;
  private final Prober prober;
  private final Map<List<String>, AtomicLong> counts = new ConcurrentHashMap<>();

  private JobFlowController(Facilities facilities) {
    this.facilities = facilities;
    templates = facilities.watches().of(JobTemplate.class);
    pods = facilities.watches().of(Pod.class);
    loop = new OwnerLoop<>(facilities, JobFlow.class, new Behaviour());
    prober = new Prober(loop::wake);
    Watch<JobFlow> flows = facilities.watches().of(JobFlow.class);
    flows.listen((before, after) -> {
      if (after == null) {
        prober.want(Watch.key(requireNonNull(before)), Set.of());
      }
    });
    templates.listen((before, after) -> {
      if (after != null && (before == null || !before.getSpec().equals(after.getSpec()))) {
        flows.list().stream().filter(flow -> uses(flow, after)).map(Watch::key).forEach(loop::wake);
      }
    });
  }

  public static Controller of(Facilities facilities) {
    return Deferred.of(
        facilities,
        "JobFlows",
        List.of(JobFlow.class, JobTemplate.class, Job.class),
        () -> new JobFlowController(facilities));
  }

  @Override
  public void start() {
    prober.start();
    loop.start();
  }

  @Override
  public void close() {
    loop.close();
    prober.close();
  }

  private static boolean uses(JobFlow flow, JobTemplate template) {
    return flow.getMetadata().getNamespace().equals(template.getMetadata().getNamespace())
        && flow.getSpec().flows().stream()
            .anyMatch(step -> step.name().equals(template.getMetadata().getName()));
  }

  /** A gauge, since a counter's name would get an ending that Volcano's lacks. */
  private void count(String metric, String namespace) {
    counts
        .computeIfAbsent(
            List.of(metric, namespace),
            _ -> {
              var count = new AtomicLong();
              Gauge.builder(metric, count::get)
                  .tag("jobflow_namespace", namespace)
                  .register(facilities.metrics());
              return count;
            })
        .incrementAndGet();
  }

  private final class Behaviour implements JobOwner<JobFlow, JobFlowStatus> {
    @Override
    public Plan<JobFlowStatus> plan(JobFlow flow, List<Job> jobs) {
      var view = new View(flow);
      Plan<JobFlowStatus> plan = FlowPlanner.plan(flow, jobs, view, facilities.clock().instant());
      prober.want(Watch.key(flow), view.calls);
      return plan;
    }

    @Override
    public List<String> unfinishedJobs(JobFlowStatus status) {
      return FlowStatuses.unfinishedJobs(status);
    }

    @Override
    public String creationReason() {
      return "Created";
    }

    @Override
    public void recorded(JobFlow before, JobFlowStatus status) {
      if (status.phase().finished() && !before.getStatus().phase().finished()) {
        count(
            "volcano_jobflow_%s_phase_count"
                .formatted(status.phase().name().toLowerCase(Locale.ROOT)),
            before.getMetadata().getNamespace());
      }
    }
  }

  /** Notes the calls whose answers a plan asks for. */
  private final class View implements Surroundings {
    private final JobFlow flow;
    private final Set<Call> calls = new HashSet<>();

    View(JobFlow flow) {
      this.flow = flow;
    }

    @Override
    public Optional<JobTemplate> template(String name) {
      return templates.get(flow.getMetadata().getNamespace(), name);
    }

    @Override
    public Optional<Pod> pod(String name) {
      return pods.get(flow.getMetadata().getNamespace(), name);
    }

    @Override
    public Optional<String> failureOf(Call call) {
      calls.add(call);
      return prober.failureOf(Watch.key(flow), call);
    }
  }
}
