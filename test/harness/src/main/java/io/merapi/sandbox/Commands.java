package io.merapi.sandbox;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Each component's command line. All name a file in the state folder, which identifies them. */
final class Commands {
  private final Repository repository;
  private final Directory directory;
  private final Credentials credentials;
  private final Options options;
  private final Ports ports;
  private final Host host;

  Commands(Repository repository, Directory directory, Settings settings) {
    this.repository = repository;
    this.directory = directory;
    this.credentials = new Credentials(directory);
    this.options = settings.options();
    this.ports = settings.ports();
    this.host = new Host(repository, directory);
  }

  List<String> of(Component component) throws IOException {
    return switch (component) {
      case HOST -> host.run(options.owner());
      case RELAY ->
          command(
              repository.harness(),
              "relay",
              host.initFile().toString(),
              Integer.toString(ports.first()));
      case ETCD -> besideTheNode(etcd());
      case KUBE_APISERVER -> besideTheNode(gated(apiServer()));
      case KUBE_CONTROLLER_MANAGER -> besideTheNode(gated(controllerManager()));
      case EXTENDER -> besideTheNode(extender(Replica.FIRST));
      case KUBE_SCHEDULER -> besideTheNode(kubeScheduler(Replica.FIRST));
      case SECOND_EXTENDER -> besideTheNode(extender(Replica.SECOND));
      case SECOND_KUBE_SCHEDULER -> besideTheNode(kubeScheduler(Replica.SECOND));
      case DEFAULT_SCHEDULER ->
          besideTheNode(gated(administering("kube-scheduler", Port.DEFAULT_SCHEDULER)));
      case SIMULATOR -> besideTheNode(simulator());
      case TOPOLOGY_DISCOVERY -> besideTheNode(discovery());
      case DEVICE_PLUGIN_VGPU -> new SimulatedWorker(repository, directory).daemon(ports);
      case CONTAINERD -> host.containerd();
      case KUBELET -> gated(host.kubelet());
      case DNS -> host.dns();
    };
  }

  private List<String> besideTheNode(List<String> command) {
    return options.realNode() ? host.joining(command) : command;
  }

  private List<String> gated(List<String> command) {
    Stream<String> flags =
        options.featureGates().stream().map(gate -> "--feature-gates=" + gate + "=true");
    return Stream.concat(command.stream(), flags).toList();
  }

  private boolean elects() {
    return options.has(Component.SECOND_EXTENDER);
  }

  private List<String> kubeScheduler(Replica replica) throws IOException {
    List<String> command = serving("kube-scheduler", replica.kubeScheduler());
    command.addAll(Chart.kubeSchedulerFlags(directory, replica));
    if (!elects()) {
      // Alone, it would only wait out its own lease after each restart.
      command.add("--leader-elect=false");
    }
    return command;
  }

  private List<String> simulator() {
    List<String> command =
        command(repository.harness(), "simulate", credentials.adminKubeconfig().toString());
    if (options.has(Component.DEVICE_PLUGIN_VGPU)) {
      command.add("--kubelet-directory=" + SimulatedWorker.KUBELET_DIRECTORY);
    }
    return command;
  }

  private List<String> etcd() {
    return command(
        repository.tool("etcd"),
        "--data-dir=" + directory.state("etcd"),
        "--listen-client-urls=" + ports.url(Port.ETCD),
        "--advertise-client-urls=" + ports.url(Port.ETCD),
        "--listen-peer-urls=" + ports.url(Port.ETCD_PEER),
        "--initial-advertise-peer-urls=" + ports.url(Port.ETCD_PEER),
        "--initial-cluster=default=" + ports.url(Port.ETCD_PEER),
        "--unsafe-no-fsync");
  }

  private List<String> apiServer() {
    List<String> command =
        command(
            repository.tool("kube-apiserver"),
            "--token-auth-file=" + credentials.tokens(),
            "--cert-dir=" + directory.state(),
            "--etcd-servers=" + ports.url(Port.ETCD),
            "--bind-address=" + Ports.HOST,
            "--secure-port=" + ports.number(Port.API_SERVER),
            "--advertise-address=" + Ports.HOST,
            // An endpoint may not be a loopback address.
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.96.0.0/16",
            // Nothing here routes cluster IPs, so calls to a Service fail at once for want of
            // endpoints.
            "--enable-aggregator-routing",
            "--authorization-mode=Node,RBAC",
            "--enable-admission-plugins=NodeRestriction",
            "--kubelet-preferred-address-types=InternalIP",
            "--allow-privileged",
            // It costs every request, and no other tenant is here to be fair to.
            "--enable-priority-and-fairness=false",
            "--service-account-issuer=" + ports.url(Port.API_SERVER),
            "--service-account-key-file=" + credentials.verifyingKey(),
            "--service-account-signing-key-file=" + credentials.signingKey(),
            // It would taint each new node as not ready, only for the taint to be taken off again.
            "--disable-admission-plugins=TaintNodesByCondition",
            "--shutdown-watch-termination-grace-period=1s");
    if (options.alphaDra()) {
      // With the gate for taints, the schedulers wait until they can list DeviceTaintRules.
      command.add("--runtime-config=resource.k8s.io/v1alpha3=true");
    }
    if (elects()) {
      // A drill kills this server, and so must read what happened from etcd.
      command.add("--storage-media-type=application/json");
      command.add("--etcd-compaction-interval=0");
    }
    if (options.realNode()) {
      command.addAll(host.auditFlags());
    }
    return command;
  }

  private List<String> controllerManager() {
    List<String> command = administering("kube-controller-manager", Port.CONTROLLER_MANAGER);
    command.add("--service-account-private-key-file=" + credentials.signingKey());
    command.add("--root-ca-file=" + credentials.servingCertificate());
    command.add("--flex-volume-plugin-dir=" + directory.state("volume-plugins"));
    // Ten years, so that simulated nodes need no heartbeats and an idle sandbox writes nothing.
    command.add("--node-monitor-grace-period=87600h");
    // It annotates every node for its kubelet, again and again as the cluster grows.
    command.add("--controllers=*,-ttl-controller");
    // Older etcds cannot stream lists, and each attempt would be logged as an error.
    command.add("--feature-gates=WatchListClient=false");
    return command;
  }

  private List<String> extender(Replica replica) throws IOException {
    List<String> command =
        command(
            repository.program(Component.EXTENDER),
            "--kubeconfig=" + credentials.kubeconfig(Component.EXTENDER),
            "--extender-address=" + ports.address(replica.verbs()),
            "--webhook-address=" + ports.address(replica.webhook()),
            "--metrics-address=" + ports.address(replica.metrics()),
            "--health-address=" + ports.address(replica.health()));
    for (String flag : Chart.extenderFlags(directory)) {
      switch (flag.split("=", 2)[0]) {
        case "--extender-address" -> {}
        case "--dashboard-address" -> {
          if (flag.contains(Ports.HOST)) {
            command.add("--dashboard-address=" + ports.address(replica.dashboard()));
          }
        }
        case "--lease", "--peer-address" -> {
          if (elects()) {
            command.add(flag.replace("]:8444", "]:" + ports.number(replica.peer())));
          }
        }
        case "--scheduler-conf-configmap" ->
            command.add(
                options.schedulerConf() == null
                    ? flag
                    : "--scheduler-conf=" + options.schedulerConf());
        default -> command.add(flag);
      }
    }
    return command;
  }

  private List<String> discovery() {
    return command(
        repository.program(Component.TOPOLOGY_DISCOVERY),
        "--kubeconfig=" + credentials.kubeconfig(Component.TOPOLOGY_DISCOVERY),
        "--monitoring-address=" + ports.address(Port.DISCOVERY));
  }

  /** A part of the control plane that is not under test, and so runs as the administrator. */
  private List<String> administering(String tool, Port port) {
    return serving(
        tool,
        port,
        "--kubeconfig=" + credentials.adminKubeconfig(),
        "--leader-elect=false",
        "--kube-api-qps=2000",
        "--kube-api-burst=4000");
  }

  private List<String> serving(String tool, Port port, String... arguments) {
    List<String> command = command(repository.tool(tool), arguments);
    command.add("--bind-address=" + Ports.HOST);
    command.add("--secure-port=" + ports.number(port));
    command.add("--tls-cert-file=" + credentials.servingCertificate());
    command.add("--tls-private-key-file=" + credentials.servingKey());
    return command;
  }

  private static List<String> command(Path program, String... arguments) {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    command.addAll(List.of(arguments));
    return command;
  }
}
