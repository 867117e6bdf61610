package io.merapi.sandbox;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.authentication.BoundObjectReference;
import io.fabric8.kubernetes.api.model.authentication.TokenRequest;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.sandbox.cluster.ExampleFabric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Installs the Helm chart, but for its Deployment, whose containers run here as processes. */
final class Chart {
  static final String NAMESPACE = "volcano-system";
  private static final String RELEASE = "volcano";
  private static final String DEPLOYMENT = "deployment.yaml";

  private final Repository repository;
  private final Directory directory;
  private final Credentials credentials;
  private final Settings settings;

  Chart(Repository repository, Directory directory, Settings settings) {
    this.repository = repository;
    this.directory = directory;
    this.credentials = new Credentials(directory);
    this.settings = settings;
  }

  /** The flags of the Deployment's kube-scheduler, with our copy of its configuration. */
  static List<String> kubeSchedulerFlags(Directory directory, Replica replica) throws IOException {
    return container(directory, Component.KUBE_SCHEDULER).getCommand().stream()
        .skip(1)
        .map(flag ->
            flag.startsWith("--config=") ? "--config=" + replica.configuration(directory) : flag)
        .toList();
  }

  /** The flags of the Deployment's extender, as the kubelet would give them. */
  static List<String> extenderFlags(Directory directory) throws IOException {
    return container(directory, Component.EXTENDER).getArgs().stream()
        .map(flag -> flag.replace("$(POD_IP)", Ports.HOST))
        .toList();
  }

  private static Container container(Directory directory, Component component) throws IOException {
    String yaml = Files.readString(directory.state(DEPLOYMENT));
    Deployment deployment = new KubernetesSerialization().unmarshal(yaml, Deployment.class);
    return deployment.getSpec().getTemplate().getSpec().getContainers().stream()
        .filter(container -> container.getName().equals(component.toString()))
        .findFirst()
        .orElseThrow(() -> new SandboxException("the chart's values leave out " + component));
  }

  void render() throws IOException {
    Path values = directory.state("values.json");
    String kubeconfig = credentials.kubeconfig(Component.KUBE_SCHEDULER).toString();
    JsonMapper.shared()
        .writeValue(
            values,
            Map.of(
                "extender", Map.of("port", settings.ports().number(Port.EXTENDER)),
                "dashboard", Map.of("url", settings.ports().url(Port.DASHBOARD)),
                "webhook", Map.of("url", settings.ports().url(Port.WEBHOOK)),
                "kubeScheduler", Map.of("clientConnection", Map.of("kubeconfig", kubeconfig))));
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "template",
                RELEASE,
                repository.chart().toString(),
                "--namespace=" + NAMESPACE,
                "--values=" + repository.chartValues(),
                "--values=" + values.getFileName(),
                "--include-crds=" + (settings.options().crds() == null),
                "--no-hooks",
                "--output-dir=chart"));
    if (settings.options().discover()) {
      arguments.addAll(discoveryValues());
    }
    if (settings.options().merapi() == Options.Merapi.HUB) {
      arguments.add("--set=hub.enabled=true");
    }
    if (!Kubernetes.hasDra()) {
      arguments.add("--set=dra.enabled=false");
    }
    for (String gate : settings.options().featureGates()) {
      arguments.add("--set=kubeScheduler.featureGates." + gate + "=true");
    }
    settings.options().values().forEach(value -> arguments.add("--set=" + value));
    run("helm", arguments);
    Files.move(
        directory.state("chart/merapi/templates/" + DEPLOYMENT), directory.state(DEPLOYMENT));
    if (!settings.options().realNode() || settings.options().gpus() == null) {
      for (GpuMode mode : GpuMode.values()) {
        Files.deleteIfExists(directory.state("chart/merapi/templates/" + mode.program() + ".yaml"));
      }
    }
    if (settings.options().discover()) {
      Files.delete(directory.state("chart/merapi/templates/topology-discovery.yaml"));
    }
  }

  /** Has discovery read a dump of the example's network, which a user may edit. */
  private List<String> discoveryValues() throws IOException {
    if (settings.options().empty()) {
      return List.of("--set=discovery.enabled=true");
    }
    Path dump = Files.writeString(directory.state("ibnetdiscover.txt"), ExampleFabric.dump());
    Files.writeString(
        directory.state("discovery.conf"),
        """
        networkTopologyDiscovery:
          - source: ibnetdiscover
            enabled: true
            interval: 5s
            config:
              file: %s
        """
            .formatted(JsonMapper.shared().writeValueAsString(dump.toString())));
    return List.of("--set=discovery.enabled=true", "--set-file=discovery.conf=discovery.conf");
  }

  void install() throws IOException {
    kubectl("create", "namespace", NAMESPACE);
    kubectl("create", "--recursive", "--filename=chart");
    if (settings.options().crds() != null) {
      kubectl("create", "--filename=" + settings.options().crds());
    }
  }

  /** Gives the processes what the Deployment would have mounted in their containers. */
  void writeMounts(KubernetesClient client) throws IOException {
    writeKubeconfig(client, Component.EXTENDER, null);
    if (settings.options().has(Component.KUBE_SCHEDULER)) {
      writeKubeSchedulerMounts(client);
    }
    if (settings.options().discover()) {
      writeKubeconfig(client, Component.TOPOLOGY_DISCOVERY, null);
    }
  }

  private void writeKubeSchedulerMounts(KubernetesClient client) throws IOException {
    var configMap =
        client.configMaps().inNamespace(NAMESPACE).withName(RELEASE + "-kube-scheduler");
    String configuration = Objects.requireNonNull(configMap.require().getData().get("config.yaml"));
    Ports ports = settings.ports();
    for (Replica replica : List.of(Replica.FIRST, Replica.SECOND)) {
      Files.writeString(
          replica.configuration(directory),
          configuration.replace(ports.url(Port.EXTENDER), ports.url(replica.verbs())));
    }

    writeKubeconfig(client, Component.KUBE_SCHEDULER, null);
  }

  /** For the component's own account. A token that is bound to a node names it, as a pod's does. */
  void writeKubeconfig(KubernetesClient client, Component component, @Nullable String node)
      throws IOException {
    TokenRequest request =
        new TokenRequestBuilder()
            .withNewSpec()
            .withExpirationSeconds(Duration.ofDays(365).toSeconds())
            .withBoundObjectRef(
                node == null ? null : new BoundObjectReference("v1", "Node", node, null))
            .endSpec()
            .build();
    var account =
        client.serviceAccounts().inNamespace(NAMESPACE).withName(RELEASE + "-" + component);
    String token = account.tokenRequest(request).getStatus().getToken();
    credentials.writeKubeconfig(credentials.kubeconfig(component), settings.ports(), token);
  }

  private void kubectl(String... arguments) throws IOException {
    List<String> all = new ArrayList<>(List.of(arguments));
    all.add("--kubeconfig=" + credentials.adminKubeconfig());
    all.add("--cache-dir=kubectl-cache");
    run("kubectl", all);
  }

  private void run(String tool, List<String> arguments) throws IOException {
    Programs.run(
        tool + " " + arguments.getFirst(),
        Programs.command(repository.tool(tool), arguments).directory(directory.state().toFile()));
  }
}
