package io.merapi.colocation;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.colocation.ColocationConfiguration;
import io.merapi.api.colocation.ColocationNames;
import io.merapi.colocation.cgroup.Cgroup;
import io.merapi.colocation.cgroup.PodCgroups;
import io.merapi.colocation.config.Feature;
import io.merapi.colocation.config.Kind;
import io.merapi.colocation.config.LiveSettings;
import io.merapi.colocation.config.Settings;
import io.merapi.colocation.config.Values;
import io.merapi.colocation.network.Links;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One turn after another: it measures, tends the cgroups, publishes, and evicts. For one thread.
 */
final class Agent {
  /** What the API server shows at one moment. */
  record View(
      Node node,
      List<Pod> pods,
      @Nullable ConfigMap configMap,
      Optional<List<ColocationConfiguration>> configurations) {}

  /** How the last turn left things, for the metrics. */
  record Summary(
      Map<Kind, Long> offer,
      boolean isPaused,
      boolean isConfigurationValid,
      Map<String, String> features,
      int evictions) {
    static final Summary NONE = new Summary(Map.of(), false, true, Map.of(), 0);
  }

  private final Options options;
  private final Cluster cluster;
  private final LiveSettings configuration = new LiveSettings();
  private final Meter meter;
  private final Lender lender;
  private final Throttle throttle = new Throttle();
  private final Tending tending = new Tending();
  private final Bandwidth bandwidth;
  private final Evictor evictor;
  private final Set<Findings.Complaint> told = new HashSet<>();
  private @Nullable Cgroup root;

  Agent(Options options, Path proc, Cluster cluster, Links links) {
    this.options = options;
    this.cluster = cluster;
    meter = new Meter(options.checkPeriod, options.includesSystem ? proc : null);
    lender = new Lender(options);
    bandwidth = new Bandwidth(links);
    evictor = new Evictor(cluster);
  }

  /** Takes a monotonic time in nanoseconds. */
  Summary turn(View view, long now) {
    Findings findings = new Findings();
    configuration.follow(view.configMap());
    Values values = configuration.valuesFor(view.node(), findings::note);
    Settings settings = Settings.of(values, view.node(), findings::note);
    PodCgroups cgroups = findCgroups().orElse(null);
    Map<String, Cgroup> byUid = cgroups == null ? Map.of() : cgroups.byUid();
    List<Resident> residents = view.pods().stream().map(pod -> Resident.of(pod, byUid)).toList();
    Optional<Meter.Reading> reading =
        Optional.ofNullable(cgroups).flatMap(found -> meter.read(found, now));
    Use allocatable =
        Use.from(kind -> Resident.amountIn(view.node().getStatus().getAllocatable(), kind.word()));
    lender.note(view.node(), residents, settings, reading, allocatable);
    if (cgroups == null) {
      findings.note(
          "nothing is lent or protected: there is no cgroup kubepods under "
              + options.cgroupDirectory);
    } else {
      reading.ifPresent(latest -> noteServices(residents, settings, latest, allocatable));
      tend(view, residents, settings, cgroups.root(), findings);
    }
    Map<Kind, Long> offer =
        lender.offer(residents, cgroups == null ? Set.of() : settings.lent(), allocatable);
    tell(view.node(), findings);
    try {
      cluster.publish(view.node(), offer, annotationsFor(values, findings));
    } finally {
      reading.ifPresent(latest -> evictor.review(residents, latest, lender.dueForEviction(), now));
    }
    return new Summary(
        offer, lender.isPaused(), configuration.isValid(), findings.states(), evictor.evictions());
  }

  private Optional<PodCgroups> findCgroups() {
    Optional<PodCgroups> found =
        Optional.ofNullable(root)
            .map(PodCgroups::under)
            .filter(known -> !known.byUid().isEmpty())
            .or(() -> PodCgroups.find(options.cgroupDirectory, options.kubeCgroupRoot));
    root = found.map(PodCgroups::root).orElse(null);
    return found;
  }

  private void noteServices(
      List<Resident> residents, Settings settings, Meter.Reading reading, Use allocatable) {
    if (settings.has(Feature.CPU_THROTTLING)) {
      throttle.note(
          reading.totalWithout(residents, Resident::isBatch).cpu(),
          allocatable.cpu(),
          reading.span(),
          settings.throttling());
    }
    bandwidth.measure(settings.has(Feature.NETWORK_QOS) ? residents : List.of(), reading.span());
  }

  private void tend(
      View view, List<Resident> residents, Settings settings, Cgroup sample, Findings findings) {
    if (!settings.has(Feature.CPU_THROTTLING)) {
      throttle.forget();
    }
    if (settings.has(Feature.OVERSUBSCRIPTION)) {
      findings.works(Feature.OVERSUBSCRIPTION);
    }
    CpuControls.survey(settings, sample, findings);
    MemoryControls memory =
        new MemoryControls(settings, view.configurations().orElse(List.of()), sample, findings);
    if (settings.has(Feature.MEMORY_QOS_V2) && view.configurations().isEmpty()) {
      findings.cannotWork(
          Feature.MEMORY_QOS_V2,
          "ColocationConfigurations cannot be listed; is their CRD installed?");
    }
    // Under systemd the kernel lets no container write the cgroup that is the root of its
    // namespace.
    List<Resident> others =
        residents.stream().filter(each -> !each.uid().equals(options.podUid)).toList();
    tending.tend(others, settings, throttle, memory, findings);
    bandwidth.tend(residents, settings, findings);
  }

  /** Each thing is told when it begins. */
  private void tell(Node node, Findings findings) {
    findings.problems().forEach(problem -> findings.complain(node, "ColocationProblem", problem));
    if (lender.isPaused()) {
      findings.complain(
          node,
          "ColocationPressure",
          "the node takes no batch pod until its use is down to the low marks");
    }
    told.retainAll(findings.complaints().keySet());
    findings
        .complaints()
        .forEach((complaint, object) -> {
          if (told.add(complaint)) {
            cluster.warn(object, complaint.reason(), complaint.message());
          }
        });
  }

  private Map<String, String> annotationsFor(Values values, Findings findings) {
    Map<String, String> annotations = new HashMap<>();
    if (lender.isPaused()) {
      annotations.put(ColocationNames.UNDER_PRESSURE, "true");
    }
    if (!values.equals(Values.NONE)) {
      annotations.put(ColocationNames.SETTINGS, values.toJson());
    }
    Status.of(findings, lender.pressed())
        .ifPresent(json -> annotations.put(ColocationNames.STATUS, json));
    return annotations;
  }
}
