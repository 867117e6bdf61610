package io.merapi.numa;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.Numatopology;
import io.merapi.api.schema.ObjectName;
import io.merapi.kube.StartupException;
import io.merapi.numa.kubelet.Checkpoints;
import io.merapi.numa.kubelet.KubeletProcess;
import io.merapi.numa.kubelet.KubeletSettings;
import io.merapi.numa.kubelet.SettingsReader;
import io.merapi.numa.machine.Folder;
import io.merapi.numa.machine.Machine;
import io.merapi.numa.machine.UnreadableException;
import io.merapi.numa.report.Census;
import io.merapi.numa.report.Report;
import io.merapi.numa.report.Supply;
import io.merapi.numa.report.Tenant;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.databind.json.JsonMapper;

/** The {@code show} command. It reads files, and asks neither a cluster nor a kubelet. */
@Command(
    name = "show",
    description = "Prints the Numatopology of a snapshot, or of this machine, from files alone.",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    usageHelpWidth = 100)
final class Show implements Runnable {
  private static final String KUBELET_DIRECTORY = "var/lib/kubelet";

  enum Format {
    JSON,
    YAML
  }

  @Spec private @Nullable CommandSpec command;

  @Option(
      names = "--sysfs-root",
      paramLabel = "FOLDER",
      description = "Holds sys, and perhaps proc and var/lib/kubelet. Default: ${DEFAULT-VALUE}.")
  Path root = Path.of("/");

  @Option(
      names = "--kubelet-config",
      paramLabel = "FILE",
      description = "The kubelet's configuration. Default: that in the snapshot, if any.")
  @Nullable Path configuration;

  @Option(
      names = "--cpu-manager-state",
      paramLabel = "FILE",
      description = "The CPU manager's checkpoint. Default: that in the snapshot, if any.")
  @Nullable Path cpuState;

  @Option(
      names = "--node-name",
      paramLabel = "NAME",
      description = "The object's name. Default: the snapshot's host name, or else 'node'.")
  @Nullable String nodeName;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "json or yaml. Default: yaml.")
  Format format = Format.YAML;

  @Override
  public void run() {
    CommandLine line = Objects.requireNonNull(command).commandLine();
    try {
      Folder host = Folder.root(root);
      Numatopology object =
          report(host, line.getErr()).named(nodeName == null ? hostName(host) : nodeName);
      line.getOut()
          .println(
              switch (format) {
                case JSON ->
                    JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsString(object);
                case YAML -> new KubernetesSerialization().asYaml(object).strip();
              });
      line.getOut().flush();
    } catch (UnreadableException failure) {
      throw new StartupException(String.valueOf(failure.getMessage()));
    }
  }

  private Report report(Folder host, PrintWriter warnings) {
    Machine machine = Machine.read(host);
    if (!machine.strays().isEmpty()) {
      warnings.println(
          "numa-agent: CPUs "
              + machine.strays()
              + " are left out, as they are in no online NUMA node or no core");
    }
    KubeletSettings settings = settings(host);
    Checkpoints checkpoints =
        cpuState == null
            ? Checkpoints.read(host.at(KUBELET_DIRECTORY))
            : Checkpoints.ofCpus(cpuState);
    List<Tenant> tenants = Census.ofSnapshot(checkpoints);
    IdSet foreign =
        tenants.stream()
            .map(Tenant::cpus)
            .reduce(checkpoints.sharedCpus(), IdSet::plus)
            .plus(settings.reservedCpus())
            .minus(machine.cpuIds());
    if (!foreign.isEmpty()) {
      warnings.println(
          "numa-agent: the kubelet's files name CPUs "
              + foreign
              + ", which are not online in "
              + host);
    }
    return Report.of(
        machine,
        settings,
        checkpoints,
        Supply.inferred(machine, settings, checkpoints, null),
        tenants);
  }

  private KubeletSettings settings(Folder host) {
    SettingsReader reader = new SettingsReader();
    if (configuration != null) {
      return reader.file(configuration).settings();
    }
    Optional<KubeletProcess> kubelet = KubeletProcess.find(host);
    if (kubelet.isPresent()) {
      reader.filesOf(kubelet.get(), host).flagsOf(kubelet.get());
    } else if (host.has(KUBELET_DIRECTORY + "/config.yaml")) {
      reader.file(host, KUBELET_DIRECTORY + "/config.yaml");
    }
    return reader.settings();
  }

  private static String hostName(Folder host) {
    return host.read("proc/sys/kernel/hostname", name -> name.toLowerCase(Locale.ROOT))
        .filter(name -> name.matches(ObjectName.PATTERN))
        .orElse("node");
  }
}
