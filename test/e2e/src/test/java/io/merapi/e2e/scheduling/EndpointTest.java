package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.scheduling.Queue;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.Http;
import io.merapi.e2e.fixture.OnSandbox;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The extender's ports, called directly. */
@OnSandbox
class EndpointTest {
  private final Cluster cluster;

  EndpointTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void malformedVerbsAreRefusedAndTheExtenderCarriesOn() {
    for (String verb : List.of("filter", "prioritize", "bind", "preempt")) {
      for (String body : List.of("", "{", "[]", "{}", "null", "{\"Pod\": 7, \"PodName\": {}}")) {
        assertThat(post(verb, body).statusCode()).as("%s with %s", verb, body).isEqualTo(400);
      }
    }

    cluster.create(node("host", "cpu=1"));
    cluster.submit(Gang.named("train").pods(1, "cpu=1"));
    cluster.awaitRunning("train", 1);
  }

  @Test
  void oversizedVerbsAreRefused() {
    String body = "{\"Padding\": \"%s\"}".formatted("x".repeat(17 << 20));

    for (String verb : List.of("filter", "prioritize", "bind", "preempt")) {
      assertThat(post(verb, body).statusCode()).as(verb).isEqualTo(413);
    }
  }

  @Test
  void aBindThatNoPlanBacksIsRefused() {
    cluster.create(node("host", "cpu=8"));
    cluster.submit(Gang.named("train").pods(1, "cpu=1").minMember(2));
    cluster.awaitWaiting("train", "1 of the 2 pods");
    String uid = cluster.pod("train-0").getMetadata().getUid();

    HttpResponse<String> answer =
        post(
            "bind",
            """
            {"PodName": "train-0", "PodNamespace": "%s", "PodUID": "%s", "Node": "host"}
            """
                .formatted(cluster.namespace(), uid));

    assertThat(answer.body()).contains("not planned");
    assertThat(cluster.nodesOf("train")).isEmpty();
  }

  @Test
  void aRunningExtenderIsHealthyAndReady() {
    URI health = cluster.sandbox().endpoint("HEALTH");

    assertThat(Http.get(health.resolve("/healthz")).statusCode()).isEqualTo(200);
    assertThat(Http.get(health.resolve("/readyz")).statusCode()).isEqualTo(200);
  }

  @Test
  void theMetricsFollowQueuesAndBindings() {
    String bindings = "volcano_schedule_attempts_total{result=\"scheduled\"}";
    double boundBefore = metric(bindings).orElseThrow();
    cluster.create(node("host", GPU_NODE));
    Queue team = cluster.create(queue("team", 3, ""));
    cluster.submit(Gang.named("first").queue("team").pods(2, "cpu=1,nvidia.com/gpu=3"));
    cluster.awaitRunning("first", 2);
    cluster.submit(Gang.named("second").queue("team").pods(1, "nvidia.com/gpu=3"));
    cluster.awaitWaiting("second", "nvidia.com/gpu");

    assertThat(metric(bindings)).hasValue(boundBefore + 2);
    assertThat(metric("volcano_unschedule_job_count")).hasValue(1.0);
    assertThat(metric("volcano_queue_weight{queue_name=\"team\"}")).hasValue(3.0);
    assertThat(metric("volcano_queue_allocated_milli_cpu{queue_name=\"team\"}")).hasValue(2000.0);
    assertThat(metric("volcano_queue_pod_group_running_count{queue_name=\"team\"}")).hasValue(1.0);

    cluster.client().resource(team).delete();
    eventually(() -> assertThat(metric("volcano_queue_weight{queue_name=\"team\"}")).isEmpty());
  }

  private HttpResponse<String> post(String verb, String body) {
    return Http.post(cluster.sandbox().endpoint("EXTENDER").resolve("/" + verb), body);
  }

  private Optional<Double> metric(String series) {
    return cluster.sandbox().metric(series);
  }
}
