package io.merapi.sandbox;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.kube.Clients;
import io.merapi.kube.StartupException;
import io.merapi.sandbox.Options.Merapi;
import io.merapi.sandbox.cluster.ClusterObjects;
import io.merapi.sandbox.cluster.GangTable;
import io.merapi.sandbox.simulator.DeviceManager;
import io.merapi.sandbox.simulator.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The command line of {@code test/sandbox}. */
@Command(
    name = "test/sandbox",
    description = "Runs Merapi on a real control plane with simulated nodes, or with a real one.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT)
public final class Main {
  private static final String CHOICES = "One of ${COMPLETION-CANDIDATES}.";
  private static final Duration STOP_GRACE = Duration.ofSeconds(10);

  @Option(
      names = "--dir",
      paramLabel = "D",
      scope = ScopeType.INHERIT,
      description = "The sandbox's directory. Default: .sandbox in the repository.")
  private @Nullable Path path;

  private Main() {}

  static void main(String[] arguments) {
    CommandLine command =
        new CommandLine(new Main())
            .setExpandAtFiles(false)
            .setExecutionExceptionHandler(Main::report);
    Objects.requireNonNull(command.getSubcommands().get("enter")).setStopAtPositional(true);
    System.exit(command.execute(arguments));
  }

  @Command(description = "Starts a sandbox, and returns when it is ready.")
  void up(
      @Option(names = "--empty", description = "Make no nodes, HyperNodes or extra queues.")
          boolean empty,
      @Option(names = "--standby", description = "Run two replicas, which elect a leader.")
          boolean standby,
      @Option(
              names = "--hub",
              description = "Be a hub, with no nodes. Other sandboxes can be its members.")
          boolean hub,
      @Option(names = "--bare", description = "With --real-node: leave installing Merapi to you.")
          boolean bare,
      @Option(
              names = "--discover",
              description = "Run topology discovery, and have it find the example's racks.")
          boolean discover,
      @Option(
              names = "--scheduler-conf",
              paramLabel = "FILE",
              description = "Have the extender watch this file in place of the ConfigMap.")
          @Nullable Path conf,
      @Option(
              names = "--crds",
              paramLabel = "DIR",
              description = "Install the CRDs in this folder in place of the chart's.")
          @Nullable Path crds,
      @Option(
              names = "--set",
              paramLabel = "KEY=VALUE",
              description = "Set a value of the chart, as helm does. Repeatable.")
          @Nullable List<String> values,
      @Option(
              names = "--alpha-dra",
              description = "Turn on DRA's partitionable devices, consumable capacity and taints.")
          boolean alphaDra,
      @Option(
              names = "--real-node",
              description = "Add a node with a real kubelet and containerd. It needs root.")
          boolean realNode,
      @Option(names = "--dns", description = "With --real-node: give its pods cluster DNS.")
          boolean dns,
      @Option(
              names = "--gpus",
              paramLabel = "PROFILE:COUNT",
              description =
                  "Add a node with such simulated cards, which the vGPU daemon shares out.")
          @Nullable String gpus,
      @Option(
              names = "--owner",
              paramLabel = "PID",
              description = "With --real-node: end the sandbox when this process ends.")
          @Nullable Long owner)
      throws IOException {
    if (conf != null && !Files.isRegularFile(conf)) {
      throw new SandboxException("--scheduler-conf: " + conf + " is not a file");
    }
    if (crds != null && !Files.isDirectory(crds)) {
      throw new SandboxException("--crds: " + crds + " is not a directory");
    }
    if (dns && !realNode) {
      throw new SandboxException("--dns works only with --real-node");
    }
    if (bare
        && (!realNode
            || !empty
            || standby
            || discover
            || conf != null
            || crds != null
            || values != null)) {
      throw new SandboxException(
          "--bare needs --real-node and --empty, and goes with no option that sets Merapi up");
    }
    if (hub && (standby || discover || realNode || gpus != null)) {
      throw new SandboxException("--hub goes with no option about nodes, and not with --standby");
    }
    if (owner != null && !realNode) {
      throw new SandboxException("--owner works only with --real-node");
    }
    if (owner != null && ProcessHandle.of(owner).isEmpty()) {
      throw new SandboxException("--owner: there is no process " + owner);
    }
    if (alphaDra && !Kubernetes.hasDra()) {
      System.err.println("--alpha-dra has no effect: Merapi has no DRA before Kubernetes 1.34");
    }
    SimulatedGpus cards = gpus == null ? null : SimulatedGpus.parse(gpus);
    sandbox()
        .up(
            new Options(
                empty || hub,
                bare
                    ? Merapi.ABSENT
                    : hub ? Merapi.HUB : standby ? Merapi.WITH_STANDBY : Merapi.ALONE,
                discover,
                absolute(conf),
                absolute(crds),
                Objects.requireNonNullElse(values, List.of()),
                alphaDra && Kubernetes.hasDra(),
                realNode,
                dns,
                cards,
                owner));
    System.out.printf(
        "Ready. To use it:%n  export KUBECONFIG='%s' PATH='%s':\"$PATH\"%n",
        directory().kubeconfig(), Repository.fromEnvironment().tool("kubectl").getParent());
  }

  @Command(description = "Registers another sandbox, which has member.enabled, with this hub.")
  void join(
      @Parameters(paramLabel = "NAME", description = "The member's name.") String name,
      @Parameters(paramLabel = "MEMBER", description = "The member's directory.") Path member)
      throws IOException {
    sandbox().requireUp();
    Joining.join(directory(), name, new Directory(member.toAbsolutePath().normalize()));
    System.out.printf("%s is registered.%n", name);
  }

  @Command(description = "Ends every process and discards the cluster. The logs stay.")
  void down() throws IOException {
    String outcome =
        sandbox().down() ? "The sandbox in %s is down.%n" : "No sandbox is up in %s.%n";
    System.out.printf(outcome, directory());
  }

  @Command(description = "Asks one component to end.")
  void stop(@Parameters(paramLabel = "COMPONENT", description = CHOICES) Component component)
      throws IOException {
    sandbox().stop(component, STOP_GRACE);
  }

  @Command(description = "Kills one component, as a crash would.")
  void kill(@Parameters(paramLabel = "COMPONENT", description = CHOICES) Component component)
      throws IOException {
    sandbox().stop(component, Duration.ZERO);
  }

  @Command(description = "Starts one component again, and returns when it is ready.")
  void start(@Parameters(paramLabel = "COMPONENT", description = CHOICES) Component component)
      throws IOException {
    sandbox().start(component);
  }

  @Command(description = "Shows where each gang runs, or why it waits.")
  void gangs() throws IOException {
    sandbox().requireUp();
    try (KubernetesClient client =
        Clients.connect(new Credentials(directory()).adminKubeconfig())) {
      System.out.print(GangTable.read(client));
    }
  }

  @Command(description = "Runs a command on the real node.")
  int enter(@Parameters(paramLabel = "COMMAND", arity = "1..*") List<String> command)
      throws IOException {
    return sandbox().enter(command);
  }

  @Command(
      description = "Runs simulated-gpus on the cards of --gpus, to list them or to cause a fault.")
  int gpus(@Parameters(paramLabel = "ARGUMENT", arity = "1..*") List<String> arguments)
      throws IOException {
    return sandbox().changeGpus(arguments);
  }

  @Command(description = "Hands the real node's cards to another daemon, and waits for it.")
  void mode(@Parameters(paramLabel = "MODE", description = CHOICES) GpuMode mode)
      throws IOException {
    sandbox().switchTo(mode);
  }

  @Command(hidden = true)
  void relay(@Parameters Path initFile, @Parameters int firstPort)
      throws IOException, InterruptedException {
    Relay.run(initFile, new Ports(firstPort));
  }

  @Command(hidden = true)
  void simulate(
      @Parameters Path kubeconfig,
      @Option(names = "--kubelet-directory") @Nullable Path kubeletDirectory)
      throws IOException, InterruptedException {
    KubernetesClient client = Clients.connect(kubeconfig);
    if (kubeletDirectory != null) {
      DeviceManager.start(client, ClusterObjects.OWN_NODE, kubeletDirectory);
    }
    Simulator.run(client);
  }

  private Sandbox sandbox() throws IOException {
    return new Sandbox(Repository.fromEnvironment(), directory());
  }

  private Directory directory() throws IOException {
    return new Directory(
        path == null ? Repository.fromEnvironment().root().resolve(".sandbox") : path);
  }

  /** Links are not followed: a configuration may be changed by pointing its link elsewhere. */
  private static @Nullable String absolute(@Nullable Path path) {
    return path == null ? null : path.toAbsolutePath().toString();
  }

  private static int report(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    switch (failure) {
      case SandboxException _, StartupException _ ->
          System.err.println("error: " + failure.getMessage());
      case IOException _, KubernetesClientException _ -> System.err.println("error: " + failure);
      default -> throw failure;
    }
    return 1;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"sandbox " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
