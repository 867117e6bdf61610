package io.merapi.sandbox;

import static java.util.function.Predicate.not;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.topology.HyperNode;
import io.merapi.kube.Clients;
import io.merapi.kube.MergePatch;
import io.merapi.sandbox.cluster.ClusterObjects;
import io.merapi.sandbox.cluster.ExampleCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** Starts components in the order in which they need each other. */
final class Startup {
  private final Repository repository;
  private final Directory directory;
  private final Settings settings;
  private final Processes processes;
  private final Credentials credentials;
  private final Commands commands;
  private final Chart chart;
  private final Readiness readiness;
  private final Host host;

  Startup(Repository repository, Directory directory, Settings settings, Processes processes) {
    this.repository = repository;
    this.directory = directory;
    this.settings = settings;
    this.processes = processes;
    this.credentials = new Credentials(directory);
    this.commands = new Commands(repository, directory, settings);
    this.chart = new Chart(repository, directory, settings);
    this.readiness = new Readiness(directory, settings.ports(), processes);
    this.host = new Host(repository, directory);
  }

  /** Makes a new cluster. Whatever need not wait for a process is done while that one starts. */
  void create() throws IOException {
    Options options = settings.options();
    if (options.gpus() != null) {
      options.gpus().create(repository, directory);
    }
    if (options.realNode()) {
      host.configure();
      resume(Component.HOST);
      launch(Component.RELAY);
      launch(Component.CONTAINERD);
    }
    launch(Component.ETCD);
    Credentials.Tokens tokens = credentials.create();
    readiness.await(Component.ETCD);
    launch(Component.KUBE_APISERVER);
    if (options.has(Component.EXTENDER)) {
      chart.render();
    }
    if (options.realNode()) {
      loadImages();
    }
    readiness.await(Component.KUBE_APISERVER);
    credentials.writeKubeconfig(
        credentials.adminKubeconfig(), settings.ports(), tokens.administrator());
    if (options.realNode()) {
      credentials.writeKubeconfig(
          credentials.kubeconfig(Component.KUBELET), settings.ports(), tokens.kubelet());
      if (options.dns()) {
        host.configureDns();
        launch(Component.DNS);
      }
      launch(Component.KUBELET);
    }
    launchIfWanted(Component.SIMULATOR);
    try (KubernetesClient client = Clients.connect(credentials.adminKubeconfig())) {
      if (options.has(Component.EXTENDER)) {
        finishWithMerapi(client);
      } else {
        finishBare(client);
      }
    }
    credentials.writeKubeconfig(directory.kubeconfig(), settings.ports(), tokens.administrator());
    writeEndpoints();
  }

  /** Starts a component of a cluster that exists, unless it runs. */
  void resume(Component component) throws IOException {
    if (!processes.isRunning(component)) {
      launch(component);
    }
    readiness.await(component);
  }

  /** Relabels the real node, and waits until that mode's daemon is ready and the only one. */
  void switchTo(GpuMode mode) throws IOException {
    host.load(mode.program());
    try (KubernetesClient client = Clients.connect(credentials.adminKubeconfig())) {
      MergePatch.of(client.nodes().withName(ClusterObjects.OWN_NODE).require())
          .set(mode.toString(), "metadata", "labels", GpuMode.LABEL)
          .apply(client);
      readiness.awaitDaemon(client, mode);
    }
  }

  private void finishWithMerapi(KubernetesClient client) throws IOException {
    Options options = settings.options();
    chart.install();
    readiness.awaitCrds(client);
    chart.writeMounts(client);
    launch(Component.EXTENDER);
    // After the CRDs, or its garbage collector would not know their kinds for half a minute.
    launch(Component.KUBE_CONTROLLER_MANAGER);
    launchIfWanted(Component.DEFAULT_SCHEDULER);
    // A kube-scheduler that elects ends if it cannot renew its lease, so it waits for the rush to
    // pass.
    List<Component> late =
        options.has(Component.SECOND_EXTENDER)
            ? List.of(
                Component.SECOND_EXTENDER,
                Component.KUBE_SCHEDULER,
                Component.SECOND_KUBE_SCHEDULER)
            : List.of();
    if (late.isEmpty()) {
      launchIfWanted(Component.KUBE_SCHEDULER);
    }
    if (options.has(Component.DEVICE_PLUGIN_VGPU)) {
      addSimulatedWorker(client);
    }
    if (!options.empty()) {
      ExampleCluster.objects().stream()
          .filter(object -> !(options.discover() && object instanceof HyperNode))
          .forEach(object -> client.resource(object).create());
    }
    launchIfWanted(Component.TOPOLOGY_DISCOVERY);
    options.components().stream().filter(not(late::contains)).forEach(readiness::await);
    readiness.awaitAdmission(client);
    for (Component component : late) {
      resume(component);
    }
    if (options.discover() && !options.empty()) {
      readiness.awaitTree(client, ExampleCluster.NODES);
    }
    if (options.realNode()) {
      readiness.awaitRealNode(client);
    }
    if (options.gpus() != null) {
      readiness.awaitCards(
          client, options.realNode() ? Component.KUBELET : Component.DEVICE_PLUGIN_VGPU);
    }
  }

  private void finishBare(KubernetesClient client) throws IOException {
    launch(Component.KUBE_CONTROLLER_MANAGER);
    launch(Component.DEFAULT_SCHEDULER);
    settings.options().components().forEach(readiness::await);
    readiness.awaitDefaultAccount(client);
    readiness.awaitRealNode(client);
  }

  private void addSimulatedWorker(KubernetesClient client) throws IOException {
    client.resource(SimulatedWorker.node()).create();
    chart.writeKubeconfig(client, Component.DEVICE_PLUGIN_VGPU, ClusterObjects.OWN_NODE);
    new SimulatedWorker(repository, directory).prepare();
    launch(Component.DEVICE_PLUGIN_VGPU);
  }

  private void loadImages() throws IOException {
    readiness.await(Component.CONTAINERD);
    host.load("workload");
    if (settings.options().gpus() != null) {
      host.load(GpuMode.VGPU.program());
    }
  }

  private void launchIfWanted(Component component) throws IOException {
    if (settings.options().has(component)) {
      launch(component);
    }
  }

  private void launch(Component component) throws IOException {
    processes.start(component, commands.of(component));
  }

  private void writeEndpoints() throws IOException {
    StringBuilder text = new StringBuilder("# The addresses in this " + Directory.MARK + "\n");
    List<Port> ports = new ArrayList<>();
    if (settings.options().has(Component.EXTENDER)) {
      ports.addAll(List.of(Port.EXTENDER, Port.WEBHOOK, Port.METRICS, Port.HEALTH, Port.DASHBOARD));
    }
    if (settings.options().has(Component.SECOND_EXTENDER)) {
      ports.addAll(
          List.of(Port.SECOND_WEBHOOK, Port.SECOND_METRICS, Port.SECOND_DASHBOARD, Port.ETCD));
    }
    for (Port port : ports) {
      text.append(port).append("_URL=").append(settings.ports().url(port)).append('\n');
    }
    if (settings.options().has(Component.DEVICE_PLUGIN_VGPU)) {
      text.append("VGPU_URL=").append(settings.ports().url(Port.VGPU)).append('\n');
    }
    if (settings.options().discover()) {
      text.append("DISCOVERY_URL=").append(settings.ports().url(Port.DISCOVERY)).append('\n');
    }
    Files.writeString(directory.endpoints(), text);
  }
}
