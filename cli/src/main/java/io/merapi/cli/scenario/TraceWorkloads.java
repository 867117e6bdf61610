package io.merapi.cli.scenario;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.cli.trace.Need;
import io.merapi.cli.trace.Trace;
import io.merapi.cli.trace.TraceJob;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.Disruption;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.PodTimes;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.TaskTopology;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes a gang of each job of a trace. */
final class TraceWorkloads {
  private static final String NAMESPACE = "trace";
  private static final Disruption OWNED = new Disruption(true, true, 0, true, Set.of());

  private final Translation translation;
  private final String schedulerName;
  private final boolean areNodesListed;
  private final boolean hasWholeGpus;
  private final Map<Need, PodSpec> samples = new HashMap<>();

  /** Nodes that come from a list, and not from manifests, have {@link Machines}' cards. */
  TraceWorkloads(Translation translation, String schedulerName, boolean areNodesListed) {
    this.translation = translation;
    this.schedulerName = schedulerName;
    this.areNodesListed = areNodesListed;
    hasWholeGpus =
        translation.nodes().stream().allMatch(node -> node.cards().cards().isEmpty())
            || translation.nodes().stream()
                .anyMatch(
                    node -> node.allocatable().amounts().getOrDefault(Machines.WHOLE_GPUS, 0L) > 0);
  }

  static String queueOf(TraceJob job) {
    return job.queue().isEmpty() ? Queue.DEFAULT : job.queue();
  }

  /** The first of them is submitted at the start. */
  List<Workload> of(Trace trace, long start) {
    List<TraceJob> jobs =
        trace.jobs().stream().sorted(Comparator.comparingLong(TraceJob::submittedAt)).toList();
    long offset = start - jobs.getFirst().submittedAt();
    return IntStream.range(0, jobs.size())
        .mapToObj(index -> workloadOf(jobs.get(index), index, offset))
        .toList();
  }

  private Workload workloadOf(TraceJob job, int index, long offset) {
    // Of jobs that come at the same moment, the engine takes the first by name.
    GroupRef ref = new GroupRef(NAMESPACE, "job-%08d".formatted(index));
    long submittedAt = job.submittedAt() + offset;
    GroupSpec group =
        new GroupSpec(
            ref,
            ref.name(),
            submittedAt,
            queueOf(job),
            job.priority(),
            job.pods(),
            Map.of(),
            Resources.NONE,
            null,
            List.of(),
            new GroupTerms(job.estimate(), null, true, true, null, null, false, null, null, null),
            TaskTopology.NONE,
            Map.of(),
            null,
            null,
            null);
    PodSpec sample = samples.computeIfAbsent(job.need(), need -> translation.describe(podOf(need)));
    return new Workload(
        job.name(),
        new Event.PutGroup(group, GroupPhase.PENDING, false),
        () ->
            IntStream.range(0, job.pods())
                .mapToObj(rank -> replicaOf(sample, group, rank))
                .toList(),
        submittedAt,
        job.runTime());
  }

  private static Workload.Replica replicaOf(PodSpec sample, GroupSpec group, int rank) {
    String name = group.ref().name() + "-" + rank;
    String obstacle = Objects.requireNonNull(sample.membership()).obstacle();
    PodSpec pod =
        new PodSpec(
            new PodRef(name, NAMESPACE, name),
            Map.of(),
            sample.shape(),
            null,
            PodSpec.Phase.PENDING,
            false,
            PodTimes.UNKNOWN,
            new PodSpec.Membership(
                group.ref(), "", rank, group.priority(), obstacle, false, false, true, OWNED),
            Grant.NONE);
    return new Workload.Replica(pod, pod);
  }

  private Pod podOf(Need need) {
    Map<String, Quantity> amounts = new HashMap<>(gpusOf(need));
    amounts.put("cpu", new Quantity(need.cpuMilli() + "m"));
    amounts.put("memory", new Quantity(need.memoryMebibytes() + "Mi"));
    String models =
        need.models().stream()
            .map(model -> areNodesListed ? Machines.markOf(model) : model)
            .collect(Collectors.joining(","));
    return new PodBuilder()
        .withNewMetadata()
        .withNamespace(NAMESPACE)
        .withName("sample")
        .withUid("sample")
        .addToAnnotations(VgpuNames.USE_MODELS, models)
        .endMetadata()
        .withNewSpec()
        .withSchedulerName(schedulerName)
        .addNewContainer()
        .withName("main")
        .withNewResources()
        .withLimits(amounts)
        .withRequests(amounts)
        .endResources()
        .endContainer()
        .endSpec()
        .build();
  }

  private Map<String, Quantity> gpusOf(Need need) {
    VgpuResources names = VgpuResources.DEFAULT;
    Quantity count = Machines.count(need.gpus());
    if (need.gpus() == 0) {
      return Map.of();
    } else if (hasWholeGpus && !need.isShare() && need.models().isEmpty()) {
      return Map.of(Machines.WHOLE_GPUS, count);
    } else if (areNodesListed) {
      return Map.of(
          names.number(),
          count,
          names.memory(),
          Machines.count((long) need.gpuMilli() * Machines.CARD_MEMORY / Need.WHOLE_GPU));
    }
    return Map.of(
        names.number(),
        count,
        names.percentage(),
        Machines.count(Math.ceilDiv(need.gpuMilli(), 10)));
  }
}
