package io.merapi.e2e.workloads;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.scheduling.Queue;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The manifests of Volcano's repository, unchanged. The tests of CronJobs and JobFlows run the
 * other three.
 */
@OnSandbox
class VolcanoExamplesTest {
  private static final Path EXAMPLES = Command.ROOT.resolve("../shared/data/volcano-examples");
  private static final String HOSTS = "Service ConfigMap NetworkPolicy";
  private static final String HOSTS_AND_KEYS = HOSTS + " Secret";

  private final Cluster cluster;

  VolcanoExamplesTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @BeforeEach
  void addTheNodeThatTheyAskFor() {
    assumeTrue(Files.isDirectory(EXAMPLES), "Volcano's examples are not at " + EXAMPLES);
    Node node = node("192.168.23.24", "cpu=128,memory=1Ti,pods=200");
    node.getMetadata().getLabels().put("kubernetes.io/os", "linux");
    cluster.create(node);
  }

  @Test
  void jobsGetTheirPodsAndObjects() {
    apply(
        "job-basic",
        "job-plugin-arguments",
        "mindspore-cpu",
        "mpi-hello",
        "ray-cluster",
        "task-depends-on-chain",
        "tensorflow-dist-mnist",
        "tensorflow-with-resources");

    assertYields("test-job", Map.of("default-nginx", 6), HOSTS_AND_KEYS);
    assertYields("test-job-plugin", Map.of("default-nginx", 3), HOSTS_AND_KEYS);
    assertYields("mindspore-cpu", Map.of("pod", 8), HOSTS_AND_KEYS);
    assertYields("lm-mpi-job", Map.of("mpimaster", 1, "mpiworker", 2), HOSTS_AND_KEYS);
    assertYields("ray-cluster-job", Map.of("head", 1, "worker", 2), HOSTS + " Service");
    assertYields("job", Map.of("job-nginx1", 1, "job-nginx2", 5, "job-nginx3", 5), "");
    assertYields("tensorflow-dist-mnist", Map.of("ps", 1, "worker", 2), HOSTS);
    assertYields("tensorflow-benchmark", Map.of("ps", 1, "worker", 2), HOSTS);
    assertThat(
            cluster
                .pod("test-job-plugin-default-nginx-0")
                .getSpec()
                .getContainers()
                .getFirst()
                .getVolumeMounts())
        .anyMatch(mount -> mount.getMountPath().startsWith("/home/user/.ssh"));
    assertThat(
            cluster
                .pod("ray-cluster-job-head-0")
                .getSpec()
                .getContainers()
                .getFirst()
                .getCommand()
                .toString())
        .contains("ray", "start", "--head");
  }

  @Test
  void jobsRunInTheirHierarchyOfQueues() {
    // Beside deployment-in-queue, this ReplicaSet would be adopted and scaled to nothing.
    apply("hdrf-queues", "hdrf-jobs", "mpi-gang", "replicaset-node-selector");

    for (String queue : List.of("eng-prod", "eng-dev", "sci-prod", "sci-dev")) {
      assertYields(queue + "-job", Map.of("default-nginx", 6), HOSTS_AND_KEYS);
      assertCharged("root-" + queue, "3");
    }
    assertYields("lm-mpi-job", Map.of("mpimaster", 1, "mpiworker", 3), HOSTS_AND_KEYS);
    eventually(() ->
        assertThat(
                cluster
                    .client()
                    .apps()
                    .replicaSets()
                    .withName("nginx")
                    .require()
                    .getStatus()
                    .getReadyReplicas())
            .isEqualTo(8));
  }

  @Test
  void kubernetesOwnWorkloadsRunBesideAJob() {
    apply(
        "queue-test-capped",
        "deployment-in-queue",
        "drf-replicaset-1",
        "drf-replicaset-2",
        "mpi-with-resources");

    assertYields("lm-mpi-job", Map.of("mpimaster", 1, "mpiworker", 2), HOSTS_AND_KEYS);
    eventually(() ->
        assertThat(cluster.client().apps().replicaSets().list().getItems())
            .extracting(set -> set.getStatus().getReadyReplicas())
            .containsExactlyInAnyOrder(1, 8, 8));
    assertCharged("test", "300m");
  }

  private void apply(String... examples) {
    for (String example : examples) {
      try (var file = Files.newInputStream(EXAMPLES.resolve(example + ".yaml"))) {
        cluster.client().load(file).items().forEach(cluster::create);
      } catch (IOException unreadable) {
        throw new UncheckedIOException(unreadable);
      }
    }
  }

  private void assertYields(String name, Map<String, Integer> replicas, String kinds) {
    Jobs job = Jobs.named(cluster, name);
    List<String> pods =
        replicas.entrySet().stream()
            .flatMap(task ->
                IntStream.range(0, task.getValue())
                    .mapToObj(index -> JobNames.pod(name, task.getKey(), index)))
            .toList();
    job.await(
        "run all its pods",
        status -> status.phase() == JobPhase.RUNNING && status.running() == pods.size());
    assertThat(job.pods())
        .extracting(pod -> pod.getMetadata().getName())
        .containsExactlyInAnyOrderElementsOf(pods);
    KubernetesClient client = cluster.client();
    Stream<String> owned =
        Stream.of(
                client.services(),
                client.configMaps(),
                client.secrets(),
                client.network().networkPolicies())
            .<HasMetadata>flatMap(objects -> objects.list().getItems().stream())
            .filter(object ->
                Job.ownerOf(object).filter(owner -> owner.getName().equals(name)).isPresent())
            .map(HasMetadata::getKind);
    assertThat(owned)
        .as(name)
        .containsExactlyInAnyOrderElementsOf(
            kinds.isEmpty() ? List.of() : List.of(kinds.split(" ")));
  }

  private void assertCharged(String queue, String cpu) {
    eventually(() ->
        assertThat(
                cluster
                    .client()
                    .resources(Queue.class)
                    .withName(queue)
                    .require()
                    .getStatus()
                    .allocated())
            .containsEntry("cpu", cpu));
  }
}
