package io.merapi.sandbox;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.Quantities;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.sandbox.cluster.ClusterObjects;
import io.merapi.sandbox.simulator.Simulator;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Waits for the parts of a sandbox, and gives up as soon as a process dies. */
final class Readiness {
  /** Far longer than it takes, for the sake of a busy machine. */
  private static final Duration LIMIT = Duration.ofMinutes(2);

  private static final int PROBE_TIMEOUT_MILLIS = 5_000;

  private final Directory directory;
  private final Ports ports;
  private final Processes processes;
  private String lastError = "";

  Readiness(Directory directory, Ports ports, Processes processes) {
    this.directory = directory;
    this.ports = ports;
    this.processes = processes;
  }

  void await(Component component) {
    await(component, component + " to be ready", () -> isReady(component));
  }

  void awaitCrds(KubernetesClient client) {
    for (Class<?> type : List.of(PodGroup.class, Queue.class, HyperNode.class)) {
      String name = HasMetadata.getFullResourceName(type);
      var crd = client.apiextensions().v1().customResourceDefinitions().withName(name);
      if (crd.get() == null) {
        throw new SandboxException("the CRDs lack " + name + ", which the extender needs");
      }
      await(Component.KUBE_APISERVER, name + " to be served", () -> isEstablished(crd.require()));
    }
  }

  void awaitDefaultAccount(KubernetesClient client) {
    await(
        Component.KUBE_CONTROLLER_MANAGER,
        "the default service account",
        () -> client.serviceAccounts().inNamespace("default").withName("default").get() != null);
  }

  /** Returns once the first pod that a user submits will be treated like any later one. */
  void awaitAdmission(KubernetesClient client) {
    awaitDefaultAccount(client);
    for (String queue : List.of(Queue.ROOT, Queue.DEFAULT)) {
      await(
          Component.EXTENDER,
          "the queue " + queue,
          () -> client.resources(Queue.class).withName(queue).get() != null);
    }
    await(Component.EXTENDER, "the webhook to gate a pod", () -> gatesPods(client));
  }

  /** Waits until the extender has counted so many nodes in one HyperNode. */
  void awaitTree(KubernetesClient client, long nodes) {
    await(
        Component.TOPOLOGY_DISCOVERY,
        "the racks to be discovered",
        () ->
            client.resources(HyperNode.class).list().getItems().stream()
                .anyMatch(each -> Objects.equals(each.getStatus().nodeCount(), nodes)));
  }

  void awaitRealNode(KubernetesClient client) {
    await(
        Component.KUBELET,
        "the node to be ready",
        () -> client.nodes().withName(ClusterObjects.OWN_NODE).isReady());
  }

  /** Waits until the vGPU daemon has told both the extender and the kubelet of its cards. */
  void awaitCards(KubernetesClient client, Component responsible) {
    await(
        responsible,
        "the vGPU daemon to offer its cards",
        () -> {
          Node node = client.nodes().withName(ClusterObjects.OWN_NODE).require();
          Metadata.annotation(node, VgpuNames.PROBLEM)
              .ifPresent(problem -> {
                throw new SandboxException(problem);
              });
          return Metadata.annotation(node, VgpuNames.REGISTER).isPresent()
              && Quantities.amounts(node.getStatus().getAllocatable())
                      .getOrDefault(VgpuResources.DEFAULT.number(), 0L)
                  > 0;
        });
  }

  void awaitDaemon(KubernetesClient client, GpuMode wanted) {
    for (GpuMode mode : GpuMode.values()) {
      var pods = client.pods().inNamespace(Chart.NAMESPACE).withLabelSelector(mode.selector());
      if (mode == wanted) {
        await(
            Component.KUBELET,
            "the pod of " + mode.program() + " to be ready",
            () -> pods.list().getItems().stream().anyMatch(Readiness::serves));
      } else {
        await(
            Component.KUBELET,
            "the pod of " + mode.program() + " to end",
            () -> pods.list().getItems().isEmpty());
      }
    }
  }

  private void await(Component responsible, String what, Callable<Boolean> condition) {
    if (!Polling.within(LIMIT, () -> holds(condition))) {
      throw processes.failure(
          responsible, "waited " + LIMIT.toSeconds() + " s for " + what + lastError);
    }
  }

  private boolean holds(Callable<Boolean> condition) {
    processes.requireChildrenAlive();
    try {
      lastError = "";
      return condition.call();
    } catch (Exception e) {
      lastError = " (" + e + ")";
      return false;
    }
  }

  private boolean isReady(Component component) throws IOException, GeneralSecurityException {
    return switch (component) {
      case ETCD -> answers(Port.ETCD, "/health");
      case KUBE_APISERVER -> answers(Port.API_SERVER, "/readyz");
      case KUBE_CONTROLLER_MANAGER -> answers(Port.CONTROLLER_MANAGER, "/healthz");
      case EXTENDER -> answers(Port.HEALTH, "/readyz");
      case KUBE_SCHEDULER -> answers(Port.KUBE_SCHEDULER, "/readyz");
      case SECOND_EXTENDER -> answers(Port.SECOND_HEALTH, "/readyz");
      case SECOND_KUBE_SCHEDULER -> answers(Port.SECOND_KUBE_SCHEDULER, "/readyz");
      case DEFAULT_SCHEDULER -> answers(Port.DEFAULT_SCHEDULER, "/readyz");
      case HOST -> hasSaid(component, Host.READY);
      case RELAY -> hasSaid(component, Relay.READY);
      case SIMULATOR -> hasSaid(component, Simulator.READY);
      case DEVICE_PLUGIN_VGPU -> answers(Port.VGPU, "/readyz");
      case TOPOLOGY_DISCOVERY -> answers(Port.DISCOVERY, "/readyz");
      case CONTAINERD -> hasSaid(component, "containerd successfully booted");
      case DNS -> hasSaid(component, "CoreDNS-");
      case KUBELET -> hasSaid(component, "Starting Kubelet Plugin Manager");
    };
  }

  /** Whether its log has these words since its latest start. */
  private boolean hasSaid(Component component, String words) throws IOException {
    String log = Files.readString(directory.log(component));
    return log.lastIndexOf(words) > log.lastIndexOf(Directory.MARK + ":");
  }

  private boolean answers(Port port, String path) throws IOException, GeneralSecurityException {
    var connection =
        (HttpURLConnection)
            URI.create(ports.url(port) + path).toURL().openConnection(Proxy.NO_PROXY);
    if (connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(trustingTheSandbox().getSocketFactory());
    }
    connection.setConnectTimeout(PROBE_TIMEOUT_MILLIS);
    connection.setReadTimeout(PROBE_TIMEOUT_MILLIS);
    try {
      return connection.getResponseCode() == HttpURLConnection.HTTP_OK;
    } finally {
      connection.disconnect();
    }
  }

  private SSLContext trustingTheSandbox() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    try (InputStream file = Files.newInputStream(new Credentials(directory).servingCertificate())) {
      Certificate certificate = CertificateFactory.getInstance("X.509").generateCertificate(file);
      store.setCertificateEntry("sandbox", certificate);
    }
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }

  private static boolean serves(Pod pod) {
    return !pod.isMarkedForDeletion()
        && pod.getStatus().getContainerStatuses().stream().anyMatch(ContainerStatus::getReady);
  }

  private static boolean isEstablished(CustomResourceDefinition crd) {
    return crd.getStatus().getConditions().stream()
        .anyMatch(condition ->
            condition.getType().equals("Established") && condition.getStatus().equals("True"));
  }

  private static boolean gatesPods(KubernetesClient client) {
    Pod probe =
        new PodBuilder()
            .withNewMetadata()
            .withGenerateName("probe-")
            .withNamespace("default")
            .endMetadata()
            .withNewSpec()
            .withSchedulerName("volcano")
            .addNewContainer()
            .withName("main")
            .withImage("none")
            .endContainer()
            .endSpec()
            .build();
    return client.resource(probe).dryRun().create().getSpec().getSchedulingGates().stream()
        .anyMatch(gate -> gate.getName().equals(Names.GANG_GATE));
  }
}
