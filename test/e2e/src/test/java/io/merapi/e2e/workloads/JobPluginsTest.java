package io.merapi.e2e.workloads;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.merapi.api.Metadata;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobAction;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobPhase;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.kube.MergePatch;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@OnSandbox
class JobPluginsTest {
  private static final String SMALL = "cpu=100m";
  private static final String EXTENDER = "system:serviceaccount:volcano-system:volcano-extender";

  private final Cluster cluster;
  private final KubernetesClient client;

  JobPluginsTest(Cluster cluster) {
    this.cluster = cluster;
    this.client = cluster.client();
  }

  @Test
  void eachPluginYieldsItsPodsAndObjects() {
    cluster.create(node("host", "cpu=8,memory=8Gi"));
    Jobs job =
        Jobs.named(cluster, "all")
            .task("master", 1, SMALL)
            .task("worker", 2, SMALL)
            .with(
                """
                plugins:
                  env: []
                  svc: [--publish-not-ready-addresses]
                  ssh: []
                  mpi: []
                  pytorch: [--wait-master-enabled]
                  tensorflow: [--chief=master]
                  ray: [--head=master, --headContainer=main, --workerContainer=main]
                  hcclrank: []
                """)
            .submit();

    assertThat(job.awaitPhase(JobPhase.RUNNING).controlledResources())
        .contains(entry("plugin-svc", "svc"), entry("plugin-ssh", "ssh"));

    checkThePodsOfAll();
    checkTheObjectsOfAll();
    assertThat(objectsOf(job)).hasSize(5);

    job.command(JobAction.ABORT_JOB);

    eventually(() -> assertThat(objectsOf(job)).isEmpty());
  }

  @Test
  void theServiceAndKeysOutlastRestartsAndTheListsFollowScaling() {
    cluster.create(node("host", "cpu=8,memory=8Gi"));
    Jobs job =
        Jobs.named(cluster, "steady")
            .task("worker", 2, SMALL)
            .with("plugins: {svc: [], ssh: []}\npolicies: [{event: PodFailed, action: RestartPod}]")
            .submit();
    cluster.awaitRunning("steady", 2);
    Secret keys = secret("steady");
    Service service = client.services().withName("steady").require();

    job.end("worker-1", 1);
    eventually(() ->
        assertThat(job.creations()).containsOnly(entry("worker-0", 1L), entry("worker-1", 2L)));
    cluster.awaitRunning("steady", 2);
    // As if the controller had died between making the objects and recording them.
    MergePatch<Job> forgetting = MergePatch.of(job.get());
    job.status().controlledResources().keySet().stream()
        .filter(key -> key.startsWith("plugin-"))
        .forEach(key -> forgetting.set(null, "status", "controlledResources", key));
    forgetting.applyToStatus(client);
    client
        .resources(Job.class)
        .withName("steady")
        .patch(
            PatchContext.of(PatchType.JSON),
            "[{\"op\": \"replace\", \"path\": \"/spec/tasks/0/replicas\", \"value\": 3}]");
    cluster.awaitRunning("steady", 3);

    assertThat(client.configMaps().withName("steady-svc").require().getData())
        .contains(
            entry("VC_WORKER_NUM", "3"),
            entry(
                "worker.host",
                "steady-worker-0.steady\nsteady-worker-1.steady\nsteady-worker-2.steady"));
    assertThat(secret("steady")).isEqualTo(keys);
    assertThat(client.services().withName("steady").require()).isEqualTo(service);
  }

  @Test
  void anObjectOfAnotherOwnerIsLeftAloneAndHoldsTheJobUp() {
    cluster.create(node("host", "cpu=8,memory=8Gi"));
    Secret secret =
        cluster.create(
            new SecretBuilder()
                .withNewMetadata()
                .withName("keys-ssh")
                .endMetadata()
                .addToStringData("a", "b")
                .build());
    ConfigMap map =
        cluster.create(
            new ConfigMapBuilder()
                .withNewMetadata()
                .withName("lists-svc")
                .endMetadata()
                .addToData("a", "b")
                .build());
    Jobs keys =
        Jobs.named(cluster, "keys").task("worker", 1, SMALL).with("plugins: {ssh: []}").submit();
    Jobs lists =
        Jobs.named(cluster, "lists").task("worker", 1, SMALL).with("plugins: {svc: []}").submit();

    awaitMessage(keys, "Secret keys-ssh exists and does not belong to this job");
    awaitMessage(lists, "ConfigMap lists-svc exists and does not belong to this job");
    assertThat(client.pods().list().getItems()).isEmpty();
    keys.command(JobAction.ABORT_JOB);
    keys.awaitPhase(JobPhase.ABORTED);

    assertThat(client.resource(secret).get()).isEqualTo(secret);
    assertThat(client.resource(map).get()).isEqualTo(map);
    // The chart's policy would stop the extender, were it to try.
    assertThat(asExtender("delete", "--wait=false", "secret", "keys-ssh"))
        .contains("does not belong to a Job");
    assertThat(asExtender("label", "configmap", "lists-svc", "a=b"))
        .contains("does not belong to a Job");

    client.resource(map).delete();
    lists.awaitPhase(JobPhase.RUNNING);
  }

  @Test
  void aUsersOwnServiceIsUsedAndKept() {
    cluster.create(node("host", "cpu=8,memory=8Gi"));
    Service own =
        cluster.create(
            new ServiceBuilder()
                .withNewMetadata()
                .withName("own")
                .endMetadata()
                .withNewSpec()
                .withClusterIP("None")
                .addToSelector(JobNames.JOB_NAME, "own")
                .endSpec()
                .build());
    Jobs job =
        Jobs.named(cluster, "own").task("worker", 1, SMALL).with("plugins: {svc: []}").submit();

    job.awaitPhase(JobPhase.RUNNING);
    job.command(JobAction.ABORT_JOB);

    eventually(() -> assertThat(objectsOf(job)).isEmpty());
    assertThat(client.resource(own).get()).isEqualTo(own);
  }

  @Test
  void aJobWaitsUntilItsNamesakesKeysAreCollected() {
    cluster.create(node("host", "cpu=8,memory=8Gi"));
    // The finalizer stands for a garbage collector that is behind.
    Secret left =
        cluster.create(
            new SecretBuilder()
                .withNewMetadata()
                .withName("again-ssh")
                .withFinalizers("example.com/slow")
                .addNewOwnerReference()
                .withApiVersion("batch.volcano.sh/v1alpha1")
                .withKind("Job")
                .withName("again")
                .withUid(UUID.randomUUID().toString())
                .withController(true)
                .endOwnerReference()
                .endMetadata()
                .build());
    Jobs job =
        Jobs.named(cluster, "again").task("worker", 1, SMALL).with("plugins: {ssh: []}").submit();

    awaitMessage(job, "Secret again-ssh was left by a deleted job of the same name");
    client.resource(left).delete();
    MergePatch.of(left).set(null, "metadata", "finalizers").apply(client);

    job.awaitPhase(JobPhase.RUNNING);
    assertThat(objectsOf(job)).hasSize(1);
  }

  private void checkThePodsOfAll() {
    Pod worker = cluster.pod("all-worker-1");
    assertThat(worker.getSpec().getHostname() + "." + worker.getSpec().getSubdomain())
        .isEqualTo("all-worker-1.all");
    assertThat(Metadata.annotations(worker)).containsEntry("hccl/rankIndex", "2");
    assertThat(worker.getSpec().getInitContainers())
        .extracting(Container::getName)
        .containsExactly("wait-for-master");
    assertThat(main(worker).getVolumeMounts())
        .extracting(VolumeMount::getMountPath)
        .contains("/etc/volcano", "/root/.ssh");
    assertThat(main(worker).getCommand())
        .endsWith("ray start --block --address=all-master-0.all:6379");
    assertThat(variables(worker))
        .contains("VC_TASK_INDEX=1", "RANK=2", "WORLD_SIZE=3")
        .anyMatch(it ->
            it.startsWith("TF_CONFIG=") && it.contains("\"chief\":[\"all-master-0.all:2222\"]"));
    assertThat(variables(cluster.pod("all-master-0")))
        .contains("MPI_HOST=all-worker-0.all,all-worker-1.all");
  }

  private void checkTheObjectsOfAll() {
    Map<String, String> pods =
        Map.of(JobNames.JOB_NAME, "all", JobNames.JOB_NAMESPACE, cluster.namespace());
    Service headless = client.services().withName("all").require();
    assertThat(headless.getSpec().getClusterIP()).isEqualTo("None");
    assertThat(headless.getSpec().getPublishNotReadyAddresses()).isTrue();
    assertThat(headless.getSpec().getSelector()).isEqualTo(pods);
    Service head = client.services().withName("all-head-svc").require();
    assertThat(head.getSpec().getPorts())
        .extracting(ServicePort::getName, ServicePort::getPort)
        .containsExactly(
            tuple("gcs", 6379), tuple("dashboard", 8265), tuple("client-server", 10_001));
    assertThat(client.pods().withLabels(head.getSpec().getSelector()).list().getItems())
        .extracting(pod -> pod.getMetadata().getName())
        .containsExactly("all-master-0");
    NetworkPolicy policy = client.network().v1().networkPolicies().withName("all").require();
    assertThat(policy.getSpec().getPodSelector().getMatchLabels()).isEqualTo(pods);
    assertThat(
            policy
                .getSpec()
                .getIngress()
                .getFirst()
                .getFrom()
                .getFirst()
                .getPodSelector()
                .getMatchLabels())
        .isEqualTo(pods);
    assertThat(secret("all").getData())
        .containsOnlyKeys("id_rsa", "id_rsa.pub", "authorized_keys", "config");
  }

  private static void awaitMessage(Jobs job, String words) {
    eventually(() -> assertThat(job.status().state().message()).contains(words));
  }

  private String asExtender(String... arguments) {
    Stream<String> who = Stream.of("--as=" + EXTENDER, "--namespace=" + cluster.namespace());
    return cluster.sandbox().kubectl(Stream.concat(who, Stream.of(arguments)).toArray()).failed();
  }

  private List<HasMetadata> objectsOf(Jobs job) {
    String uid = job.get().getMetadata().getUid();
    return Stream.of(Service.class, ConfigMap.class, Secret.class, NetworkPolicy.class)
        .<HasMetadata>flatMap(kind -> client.resources(kind).list().getItems().stream())
        .filter(object -> object.hasOwnerReferenceFor(uid))
        .toList();
  }

  private Secret secret(String job) {
    return client.secrets().withName(job + "-ssh").require();
  }

  private static Container main(Pod pod) {
    return pod.getSpec().getContainers().getFirst();
  }

  private static List<String> variables(Pod pod) {
    return main(pod).getEnv().stream().map(it -> it.getName() + "=" + it.getValue()).toList();
  }
}
