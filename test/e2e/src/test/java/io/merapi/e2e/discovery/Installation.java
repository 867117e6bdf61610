package io.merapi.e2e.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.authentication.BoundObjectReference;
import io.fabric8.kubernetes.api.model.authentication.TokenRequest;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.merapi.api.topology.HyperNode;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Http;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The chart's part for discovery in a test's namespace. Its pods run as plain processes. */
final class Installation implements AutoCloseable {
  static final String CONFIG_MAP = "test-controller-configmap";
  private static final String ACCOUNT = "test-topology-discovery";

  private final Cluster cluster;
  private final Path folder;
  private final List<Process> processes = new ArrayList<>();

  Installation(Cluster cluster, Path folder, String conf) throws IOException {
    this.cluster = cluster;
    this.folder = folder;
    String yaml =
        Command.run(
                Command.tool("helm"),
                "template",
                "test",
                "manifests/merapi",
                "--namespace=" + cluster.namespace(),
                "--set=discovery.enabled=true,discovery.nodes.lldp=true",
                "--set-file=discovery.conf=" + Files.writeString(folder.resolve("conf"), conf),
                "--show-only=templates/topology-discovery-rbac.yaml",
                "--show-only=templates/topology-discovery.yaml")
            .succeeded();
    for (HasMetadata object : cluster.client().resourceList(yaml).items()) {
      if (object instanceof Deployment || object instanceof DaemonSet) {
        cluster.client().resource(object).dryRun().create();
      } else {
        cluster.create(object);
      }
    }
  }

  Process startController() throws IOException {
    return start(
        "controller",
        kubeconfig(ACCOUNT, null),
        "--configmap=" + cluster.namespace() + "/" + CONFIG_MAP);
  }

  /** With a stand-in for lldpcli that prints this. */
  Process startOn(String node, String lldp, Map<String, String> environment, String... more)
      throws IOException {
    Path lldpcli = Files.writeString(folder.resolve("lldpcli"), "#!/bin/sh\necho '" + lldp + "'\n");
    Files.setPosixFilePermissions(lldpcli, PosixFilePermissions.fromString("rwx------"));
    List<String> arguments =
        new ArrayList<>(List.of("node", "--lldp", "--lldpcli=" + lldpcli, "--node-name=" + node));
    arguments.addAll(List.of(more));
    return start(node, nodeKubeconfig(node), environment, arguments);
  }

  /** That of the per-node mode's pod on this node. */
  Path nodeKubeconfig(String node) throws IOException {
    return kubeconfig(ACCOUNT + "-node", new BoundObjectReference("v1", "Node", node, null));
  }

  void configure(String conf) {
    cluster
        .client()
        .configMaps()
        .withName(CONFIG_MAP)
        .edit(map -> map.edit().addToData("volcano-controller.conf", conf).build());
  }

  /** That of the controller or of a node. */
  String log(String name) throws IOException {
    return Files.readString(folder.resolve(name + ".log"));
  }

  /** Fails until the controller has started. */
  String get(String path) throws IOException {
    Matcher port = Pattern.compile("on port (\\d+)").matcher(log("controller"));
    assertThat(port.find()).as(log("controller")).isTrue();
    return Http.get(URI.create("http://127.0.0.1:" + port.group(1) + path)).body();
  }

  List<HyperNode> hyperNodes(String source) {
    return cluster
        .client()
        .resources(HyperNode.class)
        .withLabel("volcano.sh/network-topology-source", source)
        .list()
        .getItems();
  }

  @Override
  public void close() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
    cluster
        .client()
        .resources(HyperNode.class)
        .withLabel("volcano.sh/network-topology-source")
        .delete();
  }

  private Process start(String name, Path kubeconfig, String argument) throws IOException {
    return start(name, kubeconfig, Map.of(), List.of(argument));
  }

  private Process start(
      String name, Path kubeconfig, Map<String, String> environment, List<String> arguments)
      throws IOException {
    var command = new ProcessBuilder(Command.ROOT.resolve("bin/topology-discovery").toString());
    command.command().addAll(arguments);
    command
        .command()
        .addAll(List.of("--kubeconfig=" + kubeconfig, "--monitoring-address=127.0.0.1:0"));
    command.environment().keySet().removeIf(variable -> variable.matches("(?i)(https?|all)_proxy"));
    command.environment().putAll(environment);
    processes.add(
        command
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(name + ".log").toFile())
            .start());
    return processes.getLast();
  }

  private Path kubeconfig(String account, @Nullable BoundObjectReference node) throws IOException {
    TokenRequest request =
        new TokenRequestBuilder().withNewSpec().withBoundObjectRef(node).endSpec().build();
    String token =
        cluster
            .client()
            .serviceAccounts()
            .withName(account)
            .tokenRequest(request)
            .getStatus()
            .getToken();
    String administrators = Files.readString(cluster.sandbox().kubeconfig());
    return Files.writeString(
        Files.createTempFile(folder, account, ""),
        administrators.replaceFirst("token: \\S+", "token: " + token));
  }
}
