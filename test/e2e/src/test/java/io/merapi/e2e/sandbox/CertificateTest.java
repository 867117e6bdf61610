package io.merapi.e2e.sandbox;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.merapi.api.batch.Job;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command.Result;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.e2e.fixture.Workloads;
import io.merapi.kube.MergePatch;
import io.merapi.sandbox.Component;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The extender's own certificate. The drill has two replicas renew it as time passes. */
@OnSandbox
class CertificateTest {
  private static final String EXTENDER = "system:serviceaccount:volcano-system:volcano-extender";

  private final Cluster cluster;
  private final Resource<Secret> secret;

  CertificateTest(Cluster cluster) {
    this.cluster = cluster;
    secret =
        cluster.client().secrets().inNamespace(Sandbox.NAMESPACE).withName("volcano-certificate");
  }

  @Test
  void emptyingTheSecretEndsAllTrustInItsKey() {
    String old = secret.require().getData().get("ca.crt");

    long loaded = loads();

    MergePatch.of(secret.require()).set(null, "data").apply(cluster.sandbox().client());

    eventually(() -> {
      assertThat(secret.require().getData()).containsOnlyKeys("ca.crt", "tls.crt", "tls.key");
      assertThat(trusted()).isEqualTo(secret.require().getData().get("tls.crt")).isNotEqualTo(old);
      assertThat(loads()).isGreaterThan(loaded);
    });
    awaitAnswers();
  }

  @Test
  void aBundleThatIsOverwrittenIsPutBack() {
    String bundle = trusted();

    set("clientConfig/caBundle", "\"bWFkZSB1cA==\"", "--as=" + EXTENDER).succeeded();

    eventually(() -> assertThat(trusted()).isEqualTo(bundle));
    awaitAnswers();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          clientConfig/url    | "https://127.0.0.1:1"
          rules/0/resources/0 | "secrets"
          matchConditions     | []
          """)
  void theExtenderCannotAimAWebhookElsewhere(String field, String value) {
    assertThat(set(field, value, "--dry-run=server", "--as=" + EXTENDER).failed())
        .contains("only the caBundle");
  }

  private Result set(String field, String json, String... options) {
    String patch =
        "[{\"op\": \"add\", \"path\": \"/webhooks/0/%s\", \"value\": %s}]".formatted(field, json);
    Stream<String> command =
        Stream.of(
            "patch",
            "mutatingwebhookconfiguration/volcano-webhook",
            "--type=json",
            "--patch=" + patch);
    return cluster.sandbox().kubectl(Stream.concat(command, Stream.of(options)).toArray());
  }

  private long loads() {
    return cluster
        .sandbox()
        .log(Component.EXTENDER)
        .lines()
        .filter(line -> line.contains("Loaded the new certificates"))
        .count();
  }

  private String trusted() {
    var configurations =
        cluster.client().admissionRegistration().v1().mutatingWebhookConfigurations();
    return configurations
        .withName("volcano-webhook")
        .require()
        .getWebhooks()
        .getFirst()
        .getClientConfig()
        .getCaBundle();
  }

  /** From all three configurations. A Job's webhooks fail closed. */
  private void awaitAnswers() {
    Pod pod = Workloads.pod("probe", "").build();
    Job job = Jobs.named(cluster, "probe").task("worker", 1, "").build();
    Cluster.await()
        .ignoreExceptions()
        .untilAsserted(() -> {
          assertThat(
                  cluster.client().resource(pod).dryRun().create().getSpec().getSchedulingGates())
              .hasSize(1);
          cluster.client().resource(job).dryRun().create();
        });
  }
}
