package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static io.merapi.sandbox.cluster.ClusterObjects.rack;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.merapi.api.Names;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupStatus.Phase;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Workloads;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Replays what other projects' operators send, in their order, and waits where they wait. The
 * operators do not run: docs/operators.md names the sources that this was read from. A ConfigMap
 * stands in for an operator's own kind as the owner.
 */
@OnSandbox
class OperatorTest {
  private Cluster cluster;

  @BeforeEach
  void useCluster(Cluster own) {
    cluster = own;
  }

  @Test
  void sparkSubmitStartsADriverOnlyWhereItsExecutorsCanFollow() {
    cluster.create(node("node", "cpu=4,memory=8Gi"));
    String template = "spec: {minMember: 1, minResources: {cpu: '3', memory: 3Gi}, queue: default}";

    sparkSubmit("first", template);
    cluster.awaitRunning("first-driver", 1);
    sparkSubmit("second", template);
    cluster.awaitWaiting("second-podgroup", "needs 3 cpu", "2 kept for the minResources");
    createPods(2, member("first-exec", "first-podgroup", "cpu=1,memory=1Gi"));
    cluster.awaitRunning("first-exec", 2);

    cluster.deletePods("first-exec");
    cluster.finishPods("first-driver");
    cluster.awaitRunning("second-driver", 1);
    cluster.awaitGroupPhase("first-podgroup", Phase.COMPLETED);

    // With no template file, the spec is empty.
    sparkSubmit("plain", "spec: {}");
    cluster.awaitRunning("plain-driver", 1);
  }

  @Test
  void theSparkOperatorsApplicationsTakeTurnsInTheirQueue() {
    cluster.create(node("node", "cpu=8,memory=8Gi"));
    cluster.create(queue("spark", 1, "cpu=3"));
    // It reads Spark's 512m as a Kubernetes quantity, and so asks for next to no memory.
    String group =
        "spec: {minMember: 1, minResources: {cpu: '3', memory: 1536m}, queue: spark},"
            + " status: {phase: Pending}";
    assertThat(
            cluster
                .client()
                .apiextensions()
                .v1()
                .customResourceDefinitions()
                .withName("podgroups.scheduling.volcano.sh")
                .get())
        .as("the CRD that it looks for as it starts")
        .isNotNull();

    group("spark-pi-pg", application("pi"), group).create();
    cluster.create(member("pi-driver", "spark-pi-pg", "cpu=1,memory=896Mi").build());
    cluster.awaitRunning("pi-driver", 1);
    group("spark-sort-pg", application("sort"), group).create();
    cluster.create(member("sort-driver", "spark-sort-pg", "cpu=1,memory=896Mi").build());
    createPods(2, member("pi-exec", "spark-pi-pg", "cpu=1,memory=896Mi"));
    cluster.awaitRunning("pi-exec", 2);
    cluster.awaitWaiting("spark-sort-pg", "queue spark has a capability of 3");

    cluster.deletePods("pi-exec");
    cluster.finishPods("pi-driver");
    stored("spark-pi-pg").delete();
    cluster.awaitRunning("sort-driver", 1);
  }

  @Test
  void aRayJobStartsItsClusterInOneRackAndThenItsSubmitter() {
    cluster.create(rack("small", 1, "cpu=3"));
    cluster.create(rack("large", 2, "cpu=2"));
    String name = "ray-tune-pg";
    group(
            name,
            application("tune"),
            "spec: {minMember: 3, minResources: {cpu: 3500m},"
                + " networkTopology: {mode: hard, highestTierAllowed: 1}}, status: {phase: Pending}")
        .create();

    cluster.create(task("headgroup", member("head", name, "cpu=1")).build());
    cluster.awaitWaiting(name, "1 of the 3 pods");
    createPods(2, task("workers", member("worker", name, "cpu=1")));
    assertThat(cluster.awaitRunning("head", 1)).isSubsetOf("large-0", "large-1");
    cluster.awaitRunning("worker", 2);
    cluster.create(
        Workloads.job(1, task("submittergroup", member("submit", name, "cpu=500m"))).build());
    assertThat(cluster.awaitRunning("submit", 1)).isSubsetOf("large-0", "large-1");

    cluster.finishPods("submit");
    cluster.deletePods("head");
    cluster.deletePods("worker");
    replaceSpec(name, "minResources: {}, networkTopology: {mode: hard, highestTierAllowed: 1}");
    cluster.awaitGroupPhase(name, Phase.COMPLETED);
  }

  @Test
  void aRayClusterThatIsScaledUpWorksOnUntilItsNewWorkersFit() {
    cluster.create(node("first", "cpu=3"));
    String name = "ray-serve-pg";
    group(
            name,
            application("serve"),
            "spec: {minMember: 2, minResources: {cpu: '2'}}, status: {phase: Pending}")
        .create();
    cluster.create(task("headgroup", member("head", name, "cpu=1")).build());
    cluster.create(task("workers", member("worker", name, "cpu=1")).build());
    cluster.awaitGroupPhase(name, Phase.RUNNING);

    replaceSpec(name, "minMember: 5, minResources: {cpu: '5'}");
    createPods(3, task("workers", member("more", name, "cpu=1")));
    cluster.awaitWaiting(name, "needs 3 cpu");
    cluster.create(node("second", "cpu=2"));

    cluster.awaitRunning("more", 3);
    cluster.awaitGroupPhase(name, Phase.RUNNING);
  }

  @Test
  void theTrainingOperatorIsToldWhenToMakeItsPods() {
    cluster.create(nodes("node", 2, "nvidia.com/gpu=2"));
    cluster.create(queue("training", 1, "nvidia.com/gpu=3"));
    String spec = "minMember: 3, minResources: {nvidia.com/gpu: '3'}, queue: training";
    group("first", application("first"), "spec: {%s}, status: {}".formatted(spec)).create();
    train("first", spec);

    group("second", application("second"), "spec: {%s}, status: {}".formatted(spec)).create();
    cluster.awaitWaiting("second", "queue training has a capability of 3 with 3 in use");
    assertThat(cluster.podGroup("second").getStatus().phase()).isEqualTo(Phase.PENDING);

    cluster.finishPods("first-master");
    cluster.finishPods("first-worker");
    stored("first").delete();
    train("second", spec);
  }

  @Test
  void aFlinkJobClusterStartsWithItsSubmitterDespiteStorageInItsMinResources() {
    cluster.create(nodes("node", 2, "cpu=2,memory=4Gi"));
    String name = "flink-count";
    String minResources =
        Stream.of("", "requests.", "limits.")
            .map(prefix -> "%1$scpu: '4', %1$smemory: 4Gi, %1$sstorage: 20Gi".formatted(prefix))
            .collect(joining(", "));
    group(
            name,
            application("count"),
            "spec: {minMember: 4, minResources: {%s}}, status: {}".formatted(minResources))
        .create();

    createStatefulSet(1, member("jobmanager", name, "cpu=1,memory=1Gi"));
    createStatefulSet(2, member("taskmanager", name, "cpu=1,memory=1Gi"));
    cluster.awaitWaiting(name, "3 of the 4 pods");
    cluster.create(Workloads.job(1, member("submitter", name, "cpu=1,memory=1Gi")).build());
    cluster.awaitRunning("taskmanager", 2);

    cluster.finishPods("submitter");
    eventually(() -> assertThat(cluster.podGroup(name).getStatus().succeeded()).isEqualTo(1));
    assertThat(cluster.podGroup(name).getStatus().phase()).isEqualTo(Phase.RUNNING);
  }

  @ParameterizedTest
  @ValueSource(strings = {"LeaderCreated", "LeaderReady"})
  void aLeaderWorkerSetsLeaderComesBeforeItsGroup(String startupPolicy) {
    cluster.create(nodes("node", 3, "nvidia.com/gpu=1"));
    boolean waitsForTheLeader = startupPolicy.equals("LeaderReady");
    String name = "llm-0-5d8f7c9b6";
    createStatefulSet(1, member("llm", name, Workloads.ONE_GPU));
    cluster.awaitPodsWaiting("llm", 1, "PodGroup %s does not exist".formatted(name));

    group(
            name,
            cluster.pod("llm-0"),
            "spec: {minMember: %d, minResources: {nvidia.com/gpu: '3'}}, status: {}"
                .formatted(waitsForTheLeader ? 1 : 3))
        .create();
    if (waitsForTheLeader) {
      cluster.awaitRunning("llm", 1);
    } else {
      cluster.awaitWaiting(name, "1 of the 3 pods");
    }
    createStatefulSet(2, member("llm-0", name, Workloads.ONE_GPU));

    cluster.awaitRunning("llm-0", 2);
    cluster.awaitRunning("llm", 1);
  }

  /** The group is applied before the driver, and again once that can own it. */
  private void sparkSubmit(String application, String template) {
    String name = application + "-podgroup";
    group(name, null, template).forceConflicts().serverSideApply();
    Pod driver = cluster.create(member(application + "-driver", name, "cpu=1,memory=1Gi").build());
    group(name, driver, template).forceConflicts().serverSideApply();
  }

  /** It makes no pod while the group is Pending, and writes the group back each time it looks. */
  private void train(String job, String spec) {
    cluster.awaitGroupPhase(job, Phase.INQUEUE);
    replaceSpec(job, spec);
    cluster.create(task("master", member(job + "-master", job, Workloads.ONE_GPU)).build());
    createPods(2, task("worker", member(job + "-worker", job, Workloads.ONE_GPU)));
    cluster.awaitRunning(job + "-worker", 2);
  }

  /** As plain JSON, so that Merapi's own types add nothing. */
  private Resource<GenericKubernetesResource> group(
      String name, @Nullable HasMetadata owner, String body) {
    GenericKubernetesResource group =
        parse(
            "apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: %s}, %s"
                .formatted(name, body));
    if (owner != null) {
      group.getMetadata().setNamespace(cluster.namespace());
      group.addOwnerReference(owner).setController(true);
    }
    return groups().resource(group);
  }

  /** A Go client reads the whole object and puts it back, status and all. */
  private void replaceSpec(String name, String spec) {
    eventually(() ->
        assertThatNoException()
            .isThrownBy(() -> {
              GenericKubernetesResource group = stored(name).require();
              group.setAdditionalProperty("spec", parse("spec: {%s}".formatted(spec)).get("spec"));
              groups().resource(group).update();
            }));
  }

  private Resource<GenericKubernetesResource> stored(String name) {
    return groups().withName(name);
  }

  private MixedOperation<
          GenericKubernetesResource,
          GenericKubernetesResourceList,
          Resource<GenericKubernetesResource>>
      groups() {
    return cluster
        .client()
        .genericKubernetesResources(ResourceDefinitionContext.fromResourceType(PodGroup.class));
  }

  private GenericKubernetesResource parse(String fields) {
    return cluster
        .client()
        .getKubernetesSerialization()
        .unmarshal("---\n{%s}".formatted(fields), GenericKubernetesResource.class);
  }

  private HasMetadata application(String name) {
    return cluster.create(
        new ConfigMapBuilder().withNewMetadata().withName(name).endMetadata().build());
  }

  private void createPods(int count, PodBuilder pod) {
    String name = pod.buildMetadata().getName();
    for (int index = 0; index < count; index++) {
      cluster.create(pod.editMetadata().withName(name + "-" + index).endMetadata().build());
    }
  }

  private void createStatefulSet(int replicas, PodBuilder pod) {
    cluster.create(
        Workloads.statefulSet(replicas, pod)
            .editSpec()
            .withPodManagementPolicy("Parallel")
            .endSpec()
            .build());
  }

  private static PodBuilder member(String name, String group, String resources) {
    return Workloads.pod(name, resources)
        .editMetadata()
        .addToAnnotations(Names.GROUP_NAME, group)
        .endMetadata()
        .editSpec()
        .withRestartPolicy("Never")
        .endSpec();
  }

  private static PodBuilder task(String task, PodBuilder pod) {
    return pod.editMetadata().addToAnnotations(Names.TASK_SPEC, task).endMetadata();
  }
}
