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
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@OnSandbox
class ChartTest {
  private static final String MADE_UP = "bWFkZSB1cA==";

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
    "extender, get, secrets/volcano-kube-scheduler, no",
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
  void helmInstallsItAndLeavesTheCertificateAlone() {
    cluster.create(node("host", "cpu=8,memory=8Gi"));
    try {
      install("webhook.timeoutSeconds=3").succeeded();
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

      var webhooks =
          cluster
              .client()
              .admissionRegistration()
              .v1()
              .mutatingWebhookConfigurations()
              .withName("second-admission");
      var certificate = cluster.client().secrets().withName("second-certificate");
      certificate.edit(empty -> empty.edit().addToData("ca.crt", MADE_UP).build());
      webhooks.edit(configuration -> {
        configuration.getWebhooks().forEach(each -> each.getClientConfig().setCaBundle(MADE_UP));
        return configuration;
      });

      install("admission.mutate.jobs=false").succeeded();

      assertThat(secret("second-certificate")).containsEntry("ca.crt", MADE_UP);
      assertThat(webhooks.require().getWebhooks())
          .extracting(each -> each.getName() + " " + each.getClientConfig().getCaBundle())
          .containsExactly("mutatequeue.merapi.io " + MADE_UP);
    } finally {
      cluster.sandbox().helm("uninstall", "second", "--no-hooks", "-n", cluster.namespace());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "webhook.timeout=3, timeout",
    "webhook.certificateLifetime=90d, certificateLifetime",
    "kubeScheduler.enabled=false, nothing would bind pods",
    "attach.enabled=true, needs attach.tlsSecret"
  })
  void valuesThatCannotWorkAreRefused(String value, String cause) {
    assertThat(install(value).failed()).contains(cause);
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
