package io.merapi.node;

import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** An operator's kube-scheduler, attached by the very words of the manual. */
final class OwnScheduler {
  static final String NAME = "own";

  private static final String HEAD =
      """
      apiVersion: kubescheduler.config.k8s.io/v1
      kind: KubeSchedulerConfiguration
      leaderElection: {leaderElect: false}
      """;
  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: own, namespace: kube-system}
      spec:
        nodeName: worker
        serviceAccountName: own
        terminationGracePeriodSeconds: 0
        containers:
          - name: main
            image: merapi/kube-scheduler:test
            command: [kube-scheduler, --secure-port=0, --config=/etc/kubernetes/merapi/config.yaml]
            volumeMounts: [{name: files, mountPath: /etc/kubernetes/merapi}]
        volumes: [{name: files, secret: {secretName: own}}]
      """;

  private final Sandbox sandbox;
  private final Path folder;
  private final String manual;

  /** Makes the certificates, and the Secret {@code attach}. */
  OwnScheduler(Sandbox sandbox) throws IOException {
    this.sandbox = sandbox;
    folder = Files.createDirectories(sandbox.state(NAME));
    manual = Files.readString(Command.ROOT.resolve("docs/attaching.md"));
    String path = Command.tool("kubectl").getParent() + ":" + System.getenv("PATH");
    var environment = Map.of("PATH", path, "KUBECONFIG", sandbox.kubeconfig().toString());
    String script = "cd \"$0\"\n" + blocks("sh").getFirst();
    Command.run(environment, "bash", "-e", "-c", script, folder).succeeded();
    kubectl("create serviceaccount own");
    for (String role : List.of("kube-scheduler", "volume-scheduler")) {
      kubectl(
          "create clusterrolebinding own-%s --clusterrole=system:%1$s --serviceaccount=kube-system:own"
              .formatted(role));
    }
  }

  void startBesideTheCharts() throws IOException {
    start("profiles: [schedulerName: " + NAME + "]\n");
  }

  /** The sandbox has a default scheduler already. */
  void startInPlaceOfTheCharts() throws IOException {
    start(blocks("yaml").getLast().replace("default-scheduler", NAME));
  }

  void stop() {
    kubectl("delete --ignore-not-found pod/own secret/own");
  }

  private void start(String profiles) throws IOException {
    stop();
    String extender = blocks("yaml").getFirst().replace("ADDRESS", addressOfTheStandby());
    Files.writeString(folder.resolve("config.yaml"), HEAD + extender + profiles);
    sandbox
        .kubectl(
            "create", "secret", "generic", NAME, "--namespace=kube-system", "--from-file=" + folder)
        .succeeded();
    sandbox.client().resource(POD).create();
  }

  private String addressOfTheStandby() {
    var client = sandbox.client();
    var slices =
        client
            .discovery()
            .v1()
            .endpointSlices()
            .inNamespace(Sandbox.NAMESPACE)
            .withLabel("kubernetes.io/service-name", "volcano-extender");
    var lease = client.leases().inNamespace(Sandbox.NAMESPACE).withName("volcano-scheduler");
    return Cluster.await()
        .ignoreExceptions()
        .until(
            () -> {
              EndpointSlice slice = slices.list().getItems().getFirst();
              String leader = lease.require().getSpec().getHolderIdentity();
              return slice.getEndpoints().stream()
                  .filter(endpoint -> !leader.startsWith(endpoint.getTargetRef().getName()))
                  .map(endpoint ->
                      endpoint.getAddresses().getFirst()
                          + ":"
                          + slice.getPorts().getFirst().getPort())
                  .toList();
            },
            others -> others.size() == 1)
        .getFirst();
  }

  private List<String> blocks(String language) {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(manual)
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private void kubectl(String words) {
    sandbox.kubectl((Object[]) (words + " --namespace=kube-system").split(" ")).succeeded();
  }
}
