package io.merapi.e2e.tenants;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.e2e.fixture.Workloads.priorityClass;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.rack;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobPhase;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Command.Result;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.Http;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.sandbox.Component;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

/** What the scheduler tells people, through vcctl and the read API. */
@OnSandbox
class InsightTest {
  private final Cluster cluster;
  private final Path administrator;

  @TempDir private Path folder;

  InsightTest(Cluster cluster) {
    this.cluster = cluster;
    administrator = cluster.sandbox().kubeconfig();
  }

  @Test
  void whatIsForetoldOfAJobHappensAndItsVictimIsToldWhy() throws IOException {
    cluster.create(rack("rack", 2, GPU_NODE));
    cluster.create(priorityClass("urgent", 100));
    Jobs.named(cluster, "low")
        .task("worker", 2, WHOLE_NODE)
        .with("runningEstimate: 1h")
        .submit()
        .awaitPhase(JobPhase.RUNNING);
    Jobs urgent =
        Jobs.named(cluster, "urgent")
            .task("worker", 1, WHOLE_NODE)
            .with("priorityClassName: urgent");
    Path manifest =
        Files.writeString(
            folder.resolve("job.yaml"),
            cluster.client().getKubernetesSerialization().asYaml(urgent.build()));
    Path snapshot =
        Files.writeString(
            folder.resolve("snapshot.json"), vcctl(administrator, "snapshot").succeeded());

    assertThat(vcctl(administrator, "explain -n NS -f " + manifest).succeeded())
        .contains(
            "urgent would start after evicting others",
            "2 pods of %s/low, with 16 GPUs (preempt)".formatted(cluster.namespace()));
    assertThat(
            vcctl(
                    administrator,
                    "simulate -o json -f %s -f %s"
                        .formatted(snapshot, manifestInItsNamespace(manifest)))
                .succeeded())
        .contains("\"evictions\": 1,");
    assertThat(cluster.client().resources(Job.class).list().getItems()).hasSize(1);

    urgent.submit().awaitPhase(JobPhase.RUNNING);

    eventually(() ->
        assertThat(vcctl(administrator, "explain job low -n NS").succeeded())
            .contains(
                "low waits.",
                "default, in place 1 of 1 that wait",
                "it needs 16 nvidia.com/gpu, and the cluster has 8 available of 16",
                "1 node with too little nvidia.com/gpu",
                "lower its minimum from 2 pods to 1")
            .containsPattern(
                "Last eviction: .* ago: 2 pods evicted for PodGroup \\S+/urgent\\S*, which has a higher priority"));
    assertThat(vcctl(administrator, "topology").succeeded())
        .containsPattern("rack +1 +2 +1 +8/16 +\\S+/urgent");
    assertThat(hoursOf("lostGpuHours")).isPositive();
  }

  @Test
  void gpuHoursOutlastARestartAndCountTheTimeBetween() {
    cluster.create(rack("rack", 1, GPU_NODE));
    cluster.submit(Gang.named("long").pods(1, WHOLE_NODE));
    cluster.awaitRunning("long", 1);
    var stored =
        cluster.client().configMaps().inNamespace(Sandbox.NAMESPACE).withName("volcano-gpu-hours");
    eventually(() -> assertThat(stored.get()).asString().contains(cluster.namespace()));
    double before = hoursOf("totalGpuHours");
    Instant killedAt = Instant.now();

    cluster.sandbox().kill(Component.EXTENDER);
    cluster.sandbox().start(Component.EXTENDER);

    double between = 8 * Duration.between(killedAt, Instant.now()).toMillis() / 3_600_000.0;
    assertThat(hoursOf("totalGpuHours")).isGreaterThan(before + between);
  }

  @Test
  void eachSeesOnlyWhatItsRolesAllow() throws IOException {
    cluster.create(rack("rack", 1, GPU_NODE));
    cluster.submit(Gang.named("private-work").pods(1, WHOLE_NODE));
    cluster.awaitRunning("private-work", 1);
    cluster.submit(Gang.named("next").pods(1, WHOLE_NODE));
    cluster.awaitWaiting("next");
    Path member =
        new Tenant(cluster, "member")
            .with("volcano-viewer")
            .onceItMay("list", "podgroups.scheduling.volcano.sh")
            .writeKubeconfig(folder);
    Path outsider =
        new Tenant(cluster, "outsider")
            .withEverywhere("volcano-queue-viewer")
            .onceItMay("list", "queues.scheduling.volcano.sh")
            .writeKubeconfig(folder);

    assertThat(vcctl(member, "explain pod next-0 -n NS").succeeded())
        .contains("the nearest node lacks 8 nvidia.com/gpu");
    assertThat(ask("member", "overview").body())
        .contains("private-work", "\"hidden\":[\"queues\",\"nodes\",\"hypernodes\",\"podgroups\"]")
        .doesNotContain("\"cpuUsed\"", "\"weight\"");
    assertThat(ask("outsider", "overview").body())
        .contains("\"weight\"")
        .doesNotContain("private-work", "next", "\"cpuUsed\"");
    assertThat(ask("outsider", "usage").body()).contains("\"rows\":[]");
    Result refused = vcctl(outsider, "explain podgroup next -n NS");
    assertThat(refused.output())
        .contains("outsider may not get podgroups.scheduling.volcano.sh next");
    assertThat(refused.exitCode()).isEqualTo(1);
    String trial =
        "{\"podGroup\": {\"metadata\": {\"namespace\": \"%s\", \"name\": \"new\"}}, \"pods\": []}"
            .formatted(cluster.namespace());
    assertThat(Http.postAs(tokenOf("member"), api("preview"), trial).statusCode()).isEqualTo(403);

    String damaged = trial.replace("\"pods\": []", "\"pods\": [null, {\"spec\": 3}]");
    assertThat(
            Http.postAs(
                    cluster.client().getConfiguration().getAutoOAuthToken(),
                    api("preview"),
                    damaged)
                .statusCode())
        .isEqualTo(400);
    assertThat(Http.get(api("overview")).statusCode()).isEqualTo(401);
    assertThat(Http.getAs("made-up", api("overview")).statusCode()).isEqualTo(401);
    HttpResponse<String> page = Http.get(cluster.sandbox().endpoint("DASHBOARD"));
    assertThat(page.body()).contains("<title>Merapi");
    assertThat(page.headers().firstValue("Content-Security-Policy"))
        .hasValueSatisfying(policy -> assertThat(policy).contains("default-src 'none'"));
  }

  private Path manifestInItsNamespace(Path manifest) throws IOException {
    return Files.writeString(
        folder.resolve("placed.yaml"),
        Files.readString(manifest)
            .replaceFirst(
                "\nmetadata:\n", "\nmetadata:\n  namespace: %s\n".formatted(cluster.namespace())));
  }

  private double hoursOf(String field) {
    return JsonMapper.shared()
        .readTree(vcctl(administrator, "usage --by namespace -o json").succeeded())
        .path("rows")
        .valueStream()
        .filter(row -> row.path("namespace").asString().equals(cluster.namespace()))
        .mapToDouble(row -> row.path(field).asDouble())
        .sum();
  }

  /** NS stands for the test's namespace. */
  private Result vcctl(Path kubeconfig, String line) {
    return Command.run(
        Map.of("KUBECONFIG", kubeconfig.toString()),
        (Object[]) ("bin/vcctl " + line.replace(" NS", " " + cluster.namespace())).split(" "));
  }

  private HttpResponse<String> ask(String account, String path) {
    return Http.getAs(tokenOf(account), api(path));
  }

  private String tokenOf(String account) {
    return cluster
        .client()
        .serviceAccounts()
        .withName(account)
        .tokenRequest()
        .getStatus()
        .getToken();
  }

  private URI api(String path) {
    return cluster.sandbox().endpoint("DASHBOARD").resolve("/api/v1/" + path);
  }
}
