package io.merapi.controllers.flow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.flow.Probe;
import io.merapi.api.schema.Absent;
import io.merapi.controllers.owner.Notice;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges a step's probes. The extender calls on a user's behalf, so this is also where it is
 * settled what may be called: only the pod address of a running pod of one of the flow's own jobs.
 */
final class ProbeJudge implements Progress.Probing {
  /** Of one task. */
  private static final int MOST_PODS_CALLED = 1000;

  private static final Pattern POLICY_FLAG = Pattern.compile("--?disable-network-policy(=.*)?");
  private static final Pattern FLAG_IS_SET =
      Pattern.compile("[^=]*(=(1|t|true))?", Pattern.CASE_INSENSITIVE);

  private final FlowGraph graph;
  private final Map<String, Job> jobs;
  private final Surroundings surroundings;
  private final Set<Notice> obstacles = new LinkedHashSet<>();
  private boolean looksAtPods;

  ProbeJudge(FlowGraph graph, List<Job> jobs, Surroundings surroundings) {
    this.graph = graph;
    this.jobs =
        jobs.stream().collect(Collectors.toMap(job -> job.getMetadata().getName(), job -> job));
    this.surroundings = surroundings;
  }

  List<Notice> obstacles() {
    return List.copyOf(obstacles);
  }

  boolean looksAtPods() {
    return looksAtPods;
  }

  /** A target that has none of the probed tasks must still complete. */
  @Override
  public boolean passes(String step, Map<String, Standing> targets) {
    List<Probe.Check> checks = graph.checks(step);
    List<Job> live =
        targets.values().stream()
            .flatMap(target ->
                target instanceof Standing.Live(String job)
                    ? Stream.ofNullable(jobs.get(job))
                    : Stream.empty())
            .toList();
    // Once a target has ended, the task may have been that one's.
    if (live.size() == targets.size()) {
      Optional<Probe.Check> stray =
          checks.stream()
              .filter(check -> live.stream().allMatch(job -> taskOf(job, check).isEmpty()))
              .findFirst();
      if (stray.isPresent()) {
        obstacles.add(
            Notice.warning(
                "InvalidProbe",
                "Step %s waits for its targets to complete, as none has the task %s that it probes"
                    .formatted(step, stray.get().taskName())));
        return false;
      }
    }
    if (live.stream()
        .anyMatch(job -> checks.stream().allMatch(check -> taskOf(job, check).isEmpty()))) {
      return false;
    }
    // All are looked at, so that all calls are made at the same time.
    List<String> shortfalls = new ArrayList<>();
    for (Job job : live) {
      checks.forEach(check ->
          taskOf(job, check)
              .flatMap(task -> shortfall(job, task, check))
              .ifPresent(shortfalls::add));
    }
    shortfalls.stream()
        .limit(1)
        .forEach(first ->
            obstacles.add(Notice.normal("Probing", "Step %s waits for %s".formatted(step, first))));
    return shortfalls.isEmpty();
  }

  private static Optional<TaskSpec> taskOf(Job job, Probe.Check check) {
    return SpecPatch.taskNamed(job.getSpec(), requireNonNullElse(check.taskName(), ""));
  }

  private Optional<String> shortfall(Job job, TaskSpec task, Probe.Check check) {
    int needed = Math.max(1, task.minimum());
    String subject =
        "task %s of job %s to ".formatted(check.taskName(), job.getMetadata().getName());
    return switch (check) {
      case Probe.TaskStatus status ->
          count(job, status) >= needed
              ? Optional.empty()
              : Optional.of(subject + "be " + status.phase());
      case Probe.TcpSocket socket ->
          call(job, task, socket, socket.port())
              .map(why -> subject + "listen on port %d: %s".formatted(socket.port(), why));
      case Probe.HttpGet request ->
          call(job, task, request, request.port())
              .map(why ->
                  subject
                      + "serve %s on port %d: %s"
                          .formatted(ProbeRules.pathOf(request), request.port(), why));
    };
  }

  private static long count(Job job, Probe.TaskStatus probe) {
    JobStatus.TaskState counts = job.getStatus().taskStatusCount().get(probe.taskName());
    return counts == null
        ? 0
        : ProbeRules.REACHED_BY.getOrDefault(probe.phase(), List.of()).stream()
            .mapToLong(phase -> counts.phase().getOrDefault(phase, 0))
            .sum();
  }

  /** Why too few of the task's pods answer, if so. */
  private Optional<String> call(Job job, TaskSpec task, Probe.Check check, int port) {
    looksAtPods = true;
    int pods = Math.clamp(task.replicas(), 1, MOST_PODS_CALLED);
    SequencedMap<String, String> failures = new LinkedHashMap<>();
    for (int index = 0; index < pods; index++) {
      String name =
          JobNames.pod(job.getMetadata().getName(), requireNonNull(check.taskName()), index);
      surroundings
          .pod(name)
          .filter(pod -> isRunningPodOf(job, pod))
          .map(pod -> call(pod, port, check instanceof Probe.HttpGet request ? request : null))
          .orElse(Optional.of("is not running"))
          .ifPresent(why -> failures.put(name, why));
    }
    if (pods - failures.size() >= Math.clamp(task.minimum(), 1, pods)) {
      return Optional.empty();
    }
    if (isIsolated(job)
        && (failures.containsValue(Prober.SILENT) || failures.containsValue(Prober.REFUSED))) {
      obstacles.add(
          Notice.warning(
              "ProbeMayBeBlocked",
              "The svc plugin gives job %s a NetworkPolicy that shuts out the extender's probes. Unless another lets them in, add one, or give the plugin --disable-network-policy"
                  .formatted(job.getMetadata().getName())));
    }
    return Optional.of(
        "pod " + failures.firstEntry().getKey() + " " + failures.firstEntry().getValue());
  }

  private static boolean isIsolated(Job job) {
    Map<String, List<String>> plugins = job.getSpec().plugins();
    return plugins.containsKey("svc")
        && Absent.asEmpty(plugins.get("svc")).stream()
            .filter(argument -> POLICY_FLAG.matcher(String.valueOf(argument)).matches())
            .reduce((_, later) -> later)
            .filter(FLAG_IS_SET.asMatchPredicate())
            .isEmpty();
  }

  private Optional<String> call(Pod pod, int port, Probe.@Nullable HttpGet request) {
    if (Boolean.TRUE.equals(pod.getSpec().getHostNetwork())) {
      return Optional.of("is on the host's network, which is never probed");
    }
    InetAddress address;
    try {
      address = InetAddress.ofLiteral(requireNonNullElse(pod.getStatus().getPodIP(), ""));
    } catch (IllegalArgumentException _) {
      return Optional.of("has no address");
    }
    if (address.isLoopbackAddress()
        || address.isLinkLocalAddress()
        || address.isAnyLocalAddress()
        || address.isMulticastAddress()) {
      return Optional.of("has an address outside any pod network, which is never probed");
    }
    return surroundings.failureOf(
        new Call(pod.getMetadata().getUid(), new InetSocketAddress(address, port), request));
  }

  private static boolean isRunningPodOf(Job job, Pod pod) {
    return Job.ownerOf(pod)
            .filter(owner -> job.getMetadata().getUid().equals(owner.getUid()))
            .isPresent()
        && !pod.isMarkedForDeletion()
        && pod.getStatus() != null
        && "Running".equals(pod.getStatus().getPhase());
  }
}
