package io.merapi.numa;

import io.merapi.api.numa.NumaDetails;
import io.merapi.kubelet.PodResources;
import io.merapi.kubelet.PodResources.ListedPod;
import io.merapi.kubelet.Resources;
import io.merapi.numa.kubelet.Checkpoints;
import io.merapi.numa.kubelet.KubeletProcess;
import io.merapi.numa.kubelet.KubeletSettings;
import io.merapi.numa.kubelet.SettingsReader;
import io.merapi.numa.machine.Folder;
import io.merapi.numa.machine.Machine;
import io.merapi.numa.machine.UnreadableException;
import io.merapi.numa.report.Census;
import io.merapi.numa.report.LivePod;
import io.merapi.numa.report.Report;
import io.merapi.numa.report.Supply;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the node's files and asks its kubelet, in the order that makes their answers agree. */
final class Surveyor {
  private static final Logger LOG = LoggerFactory.getLogger(Surveyor.class);
  private static final Duration MACHINE_PERIOD = Duration.ofMinutes(1);

  private final Options options;
  private final Folder host;
  private final PodResources kubelet;
  private final Supplier<List<LivePod>> pods;
  private @Nullable KubeletProcess process;
  private @Nullable KubeletSettings settings;
  private @Nullable Machine machine;
  private long machineReadAt;
  private String lastWarning = "";
  private volatile boolean kubeletAnswers;

  private record Answer(Resources supply, List<ListedPod> pods) {}

  Surveyor(Options options, PodResources kubelet, Supplier<List<LivePod>> pods) {
    this.options = options;
    this.host = options.host();
    this.kubelet = kubelet;
    this.pods = pods;
  }

  boolean kubeletAnswers() {
    return kubeletAnswers;
  }

  /**
   * The node as it is now.
   *
   * @param capacity the Node's
   * @param previous what was last published, for all that the kubelet does not say at present
   * @throws UnreadableException if too little is known, and what is published should stay
   */
  Report survey(Map<String, Long> capacity, @Nullable NumaDetails previous) {
    List<String> warnings = new ArrayList<>();
    Set<LivePod> before = Set.copyOf(pods.get());
    Answer answer = ask(warnings);
    KubeletSettings inForce = settings(answer != null);
    // A kubelet that is starting lists no pods, whatever runs.
    boolean listed = answer != null && (!answer.pods().isEmpty() || before.isEmpty());
    Checkpoints checkpoints = checkpoints(listed, warnings);
    // A pod that was admitted meanwhile may be in the answer with only a part of what it holds.
    List<LivePod> live =
        pods.get().stream().map(pod -> before.contains(pod) ? pod : pod.inFlight()).toList();
    Machine hardware = machine();
    if (!hardware.strays().isEmpty()) {
      warnings.add("CPUs " + hardware.strays() + " are in no online NUMA node or no core");
    }
    warn(String.join("; ", warnings));
    return Report.of(
        hardware,
        inForce,
        checkpoints,
        answer == null
            ? Supply.inferred(hardware, inForce, checkpoints, previous)
            : Supply.told(answer.supply(), hardware, inForce, capacity, previous),
        answer != null && listed
            ? Census.of(live, answer.pods(), checkpoints)
            : Census.withoutList(live, checkpoints, previous));
  }

  private @Nullable Answer ask(List<String> warnings) {
    try {
      Answer answer = new Answer(kubelet.supply(), kubelet.pods());
      kubeletAnswers = true;
      return answer;
    } catch (IOException failure) {
      kubeletAnswers = false;
      warnings.add("going by the checkpoints alone: " + failure.getMessage());
      return null;
    }
  }

  private Checkpoints checkpoints(boolean listed, List<String> warnings) {
    try {
      Checkpoints checkpoints = Checkpoints.read(options.kubeletFolder());
      if (checkpoints.cpuPolicy().isEmpty() && !listed) {
        throw new UnreadableException(
            "the kubelet lists no pods, and there is no cpu_manager_state in "
                + options.kubeletFolder());
      }
      return checkpoints;
    } catch (UnreadableException failure) {
      if (!listed) {
        throw failure;
      }
      warnings.add("not counting init containers: " + failure.getMessage());
      return new Checkpoints();
    }
  }

  /** A kubelet reads its files when it starts, so an edit counts only from the next start. */
  private KubeletSettings settings(boolean answers) {
    if (settings != null && process != null && process.stillRuns(host)) {
      return settings;
    }
    Optional<KubeletProcess> found = KubeletProcess.find(host);
    boolean filesGiven = options.configuration != null || options.dropIns != null;
    if (found.isEmpty() && !(answers && filesGiven)) {
      if (settings != null) {
        return settings;
      }
      throw new UnreadableException(
          answers
              ? "no process in %s is the kubelet: give --kubelet-config or --kubelet-config-dir"
                  .formatted(host.at("proc"))
              : "the kubelet is not running");
    }
    SettingsReader reader = new SettingsReader();
    Optional.ofNullable(options.configuration).ifPresent(file -> reader.file(host, file));
    Optional.ofNullable(options.dropIns).ifPresent(folder -> reader.dropIns(host.at(folder)));
    found.filter(_ -> !filesGiven).ifPresent(running -> reader.filesOf(running, host));
    found.ifPresent(reader::flagsOf);
    settings = reader.settings();
    process = found.orElse(null);
    if (process != null) {
      machine = null; // Hardware that has changed is often the cause of a restart.
    }
    return settings;
  }

  private Machine machine() {
    if (machine == null || System.nanoTime() - machineReadAt > MACHINE_PERIOD.toNanos()) {
      machine = Machine.read(host);
      machineReadAt = System.nanoTime();
    }
    return machine;
  }

  private void warn(String warning) {
    if (!warning.equals(lastWarning)) {
      if (warning.isEmpty()) {
        LOG.info("The kubelet and its files are in order again");
      } else {
        LOG.warn("The report may be less than exact: {}", warning);
      }
    }
    lastWarning = warning;
  }
}
