package io.merapi.e2e.sandbox;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.merapi.api.Names;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command.Result;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.WebhookOutage;
import io.merapi.e2e.fixture.Workloads;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@OnSandbox
class ChartTest {
  private final Cluster cluster;

  ChartTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void onlyOurUnboundPodsAreGated() {
    assertThat(gates(pod())).containsExactly(Names.GANG_GATE);
    assertThat(gates(pod().editSpec().withSchedulerName("default-scheduler").endSpec())).isEmpty();
    assertThat(gates(pod().editSpec().withNodeName("host").endSpec())).isEmpty();
  }

  @Test
  void podsAreAdmittedWithoutAGateWhileTheWebhookIsDown() throws IOException {
    try (var _ = new WebhookOutage(cluster)) {
      assertThat(gates(pod())).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "extender, patch, pods, yes",
    "extender, delete, pods, yes",
    "extender, delete, deployments, no",
    "extender, get, secrets, no",
    "extender, watch, configmaps/volcano-scheduler-configmap, yes",
    "extender, watch, configmaps, no",
    "extender, list, secrets, no",
    "extender, patch, secrets, no",
    "extender, update, leases/volcano-kube-scheduler, no",
    "kube-scheduler, update, persistentvolumeclaims, yes",
    "kube-scheduler, patch, podgroups, no"
  })
  void eachAccountHasItsOwnRights(String account, String verb, String resource, String answer) {
    String user = "system:serviceaccount:volcano-system:volcano-" + account;

    Result result =
        cluster
            .sandbox()
            .kubectl("auth", "can-i", verb, resource, "-n", "volcano-system", "--as", user);

    assertThat(result.output().strip()).isEqualTo(answer);
  }

  @Test
  void helmInstallsItAndUpgradesKeepTheCertificateWhileItFits() throws CertificateException {
    cluster.create(node("host", "cpu=8,memory=8Gi"));
    try {
      install("webhook.timeoutSeconds=3").succeeded();
      Map<String, String> first = secret("second-webhook");
      assertThat(hosts(first)).containsExactly("second-webhook." + cluster.namespace() + ".svc");
      var deployment = cluster.client().apps().deployments().withName("second-scheduler");
      eventually(() -> assertThat(deployment.get().getStatus().getReadyReplicas()).isEqualTo(2));
      String version = cluster.client().getKubernetesVersion().getGitVersion().split("[-+]")[0];
      assertThat(
              deployment
                  .get()
                  .getSpec()
                  .getTemplate()
                  .getSpec()
                  .getContainers()
                  .getLast()
                  .getImage())
          .endsWith("/kube-scheduler:" + version);
      eventually(() -> assertThat(secret("second-kube-scheduler")).containsKeys("token", "ca.crt"));

      install("webhook.timeoutSeconds=2").succeeded();
      assertThat(secret("second-webhook")).isEqualTo(first);

      install("webhook.url=https://localhost:8443").succeeded();
      assertThat(hosts(secret("second-webhook"))).containsExactly("localhost");
    } finally {
      cluster.sandbox().helm("uninstall", "second", "--no-hooks", "-n", cluster.namespace());
    }
  }

  @Test
  void aMistypedValueIsRefused() {
    assertThat(install("webhook.timeout=3").failed()).contains("timeout");
  }

  /** A second release, for a scheduler name that no pod has. */
  private Result install(String value) {
    return cluster
        .sandbox()
        .helm(
            "upgrade",
            "--install",
            "second",
            "manifests/merapi",
            "--skip-crds",
            "--namespace=" + cluster.namespace(),
            "--set=schedulerNames={unused}",
            "--set=" + value);
  }

  private Map<String, String> secret(String name) {
    return cluster.client().secrets().withName(name).require().getData();
  }

  private static List<String> hosts(Map<String, String> secret) throws CertificateException {
    var pem = new ByteArrayInputStream(Base64.getDecoder().decode(secret.get("tls.crt")));
    var certificate =
        (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(pem);
    return certificate.getSubjectAlternativeNames().stream()
        .map(name -> name.get(1).toString())
        .toList();
  }

  private static PodBuilder pod() {
    return Workloads.pod("probe", "");
  }

  private List<String> gates(PodBuilder pod) {
    return cluster
        .client()
        .resource(pod.build())
        .dryRun()
        .create()
        .getSpec()
        .getSchedulingGates()
        .stream()
        .map(PodSchedulingGate::getName)
        .toList();
  }
}
