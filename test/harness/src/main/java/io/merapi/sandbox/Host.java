package io.merapi.sandbox;

import io.merapi.sandbox.cluster.ClusterObjects;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The host of a real node, which the scripts in {@code test/harness/host} make and enter. */
record Host(Repository repository, Directory directory) {
  /** Printed once it can be entered. */
  static final String READY = "The host is up";

  static final String NODE_ADDRESS = "10.244.0.1";

  private static final String CONTAINERD_CONFIGURATION = "containerd.toml";
  private static final String DNS_CONFIGURATION = "Corefile";
  private static final String AUDIT_POLICY = "audit.yaml";
  private static final String KUBELET_CONFIGURATION = "kubelet.yaml";

  /** The copies may be edited before a component is started again. */
  void configure() throws IOException {
    for (String name : List.of(CONTAINERD_CONFIGURATION, KUBELET_CONFIGURATION, AUDIT_POLICY)) {
      Files.copy(repository.host().resolve("config").resolve(name), directory.state(name));
    }
  }

  /** The server knows the cluster's names alone, and forwards nothing. */
  void configureDns() throws IOException {
    Files.writeString(
        directory.state(DNS_CONFIGURATION),
        """
        cluster.local {
          bind %1$s
          errors
          kubernetes {
            kubeconfig "%2$s" "%3$s"
          }
        }
        . {
          bind %1$s
          template ANY ANY {
            rcode NXDOMAIN
          }
        }
        """
            .formatted(NODE_ADDRESS, new Credentials(directory).adminKubeconfig(), Directory.MARK));
    Files.writeString(
        directory.state(KUBELET_CONFIGURATION),
        "clusterDomain: cluster.local\nclusterDNS: [" + NODE_ADDRESS + "]\n",
        StandardOpenOption.APPEND);
  }

  List<String> run(@Nullable Long owner) {
    return control("run", owner == null ? List.of() : List.of(owner.toString()));
  }

  /** The command, in the host's network but with this machine's files. */
  List<String> joining(List<String> command) {
    return control("join", command);
  }

  List<String> entering(List<String> command) {
    return control("enter", command);
  }

  /** With these, a test can tell what a daemon has written from what the kubelet has. */
  List<String> auditFlags() {
    return List.of(
        "--audit-policy-file=" + directory.state(AUDIT_POLICY),
        "--audit-log-path=" + directory.state("audit.log"));
  }

  List<String> containerd() {
    return entering(List.of("containerd", "--config=" + directory.state(CONTAINERD_CONFIGURATION)));
  }

  List<String> kubelet() {
    return entering(
        List.of(
            "kubelet",
            "--config=" + directory.state(KUBELET_CONFIGURATION),
            "--kubeconfig=" + new Credentials(directory).kubeconfig(Component.KUBELET),
            "--hostname-override=" + ClusterObjects.OWN_NODE,
            "--node-ip=" + NODE_ADDRESS));
  }

  List<String> dns() {
    return joining(
        List.of(
            repository.tool("coredns").toString(), "-conf=" + directory.state(DNS_CONFIGURATION)));
  }

  /** Holds the id of its first process, as this machine sees it. */
  Path initFile() {
    return directory.state("init.pid");
  }

  /** Does nothing if the node has that very build already. */
  void load(String image) throws IOException {
    Path mark = directory.state(image + ".loaded");
    String build = Files.getLastModifiedTime(repository.image(image)).toString();
    if (Files.exists(mark) && Files.readString(mark).equals(build)) {
      return;
    }
    List<String> command = List.of("ctr", "--namespace=k8s.io", "images", "import", "-");
    Programs.run(
        "loading the image " + image,
        new ProcessBuilder(entering(command)).redirectInput(repository.image(image).toFile()));
    Files.writeString(mark, build);
  }

  /** Returns once a host that was killed has left nothing. */
  void sweep() throws IOException {
    if (Files.exists(directory.state("cgroups"))) {
      Programs.run("removing the host's cgroups", new ProcessBuilder(control("sweep", List.of())));
    }
  }

  private List<String> control(String verb, List<String> arguments) {
    String script = repository.host().resolve("control").toString();
    return Stream.concat(Stream.of(script, verb, directory.state() + "/"), arguments.stream())
        .toList();
  }
}
