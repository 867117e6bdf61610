package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.e2e.fixture.Workloads.deployment;
import static io.merapi.e2e.fixture.Workloads.pod;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Binding;
import io.fabric8.kubernetes.api.model.BindingBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.merapi.api.Metadata;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Reconfiguration;
import io.merapi.kube.MergePatch;
import io.merapi.sandbox.Component;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** The scheduler's part of GPU sharing, on nodes whose cards are published by hand. */
@OnSandbox
class VgpuTest {
  private static final VgpuResources VGPU = VgpuResources.DEFAULT;
  private static final String ONE_CARD = VGPU.number() + "=1,";
  private static final String EXTENDER =
      "--as=system:serviceaccount:volcano-system:volcano-extender";

  @Test
  void twoOfThreeHalvesRunOnACardBesideAWholeGpuJob(Cluster cluster) {
    cluster.create(List.of(sharedNode("shared", 24_576), node("whole", GPU_NODE)));

    // With memory alone, which means one card.
    cluster.create(deployment(3, pod("serve", VGPU.memory() + "=12288")).build());
    cluster.submit(Gang.named("train").pods(1, WHOLE_NODE));

    assertThat(cluster.awaitRunning("train", 1)).containsExactly("whole");
    assertThat(cluster.awaitRunning("serve", 2)).containsOnly("shared");
    cluster.awaitPodsWaiting("serve", 1, "12288 " + VGPU.memory());
    assertThat(grantsOf(cluster, "serve"))
        .containsExactly("shared-0,NVIDIA,12288,0:", "shared-0,NVIDIA,12288,0:");
    assertThat(
            cluster
                .sandbox()
                .metric(
                    "volcano_vgpu_device_allocated_memory{NodeName=\"shared\",devID=\"shared-0\"}"))
        .contains(24_576.0);
  }

  @Test
  void percentagesAreWorkedOutForEachCardAndChargedToTheQueue(Cluster cluster) {
    cluster.create(
        List.of(
            sharedNode("uneven", 81_559, 81_000), queue("cards", 1, VGPU.memory() + "=200000")));

    cluster.submit(
        Gang.named("all")
            .queue("cards")
            .pods(1, "%s=2,%s=100".formatted(VGPU.number(), VGPU.percentage())));

    cluster.awaitRunning("all", 1);
    assertThat(grantsOf(cluster, "all"))
        .containsExactly("uneven-0,NVIDIA,81559,0:uneven-1,NVIDIA,81000,0:");
    eventually(() ->
        assertThat(
                cluster
                    .client()
                    .resources(Queue.class)
                    .withName("cards")
                    .require()
                    .getStatus()
                    .allocated())
            .containsEntry(VGPU.memory(), "162559"));
  }

  @Test
  void everyContainersGrantAndVolcanosAreCountedAfterARestart(Cluster cluster) {
    cluster.create(sharedNode("shared", 40_960));
    cluster.create(
        pod("three", ONE_CARD + VGPU.percentage() + "=20")
            .editSpec()
            .addToContainers(
                container("plain", "cpu=1"),
                container("second", ONE_CARD + VGPU.memory() + "=1000"))
            .endSpec()
            .build());
    cluster.awaitRunning("three", 1);
    assertThat(grantsOf(cluster, "three"))
        .containsExactly("shared-0,NVIDIA,8192,0:;shared-0,NVIDIA,1000,0:");

    cluster.sandbox().kill(Component.EXTENDER);
    cluster.create(
        pod("old", ONE_CARD + VGPU.percentage() + "=50")
            .editSpec()
            .withNodeName("shared")
            .endSpec()
            .build());
    cluster
        .sandbox()
        .kubectl(
            EXTENDER,
            "--namespace",
            cluster.namespace(),
            "patch",
            "pod",
            "old",
            "--type=merge",
            "--patch",
            "{\"metadata\": {\"annotations\": {\"%s\": \"shared-0,NVIDIA,20480,0:\"}}}"
                .formatted(VgpuNames.GRANTS))
        .succeeded();
    cluster.sandbox().start(Component.EXTENDER);
    cluster.create(pod("over", ONE_CARD + VGPU.memory() + "=11289").build());

    cluster.awaitPodsWaiting("over", 1, "needs 11289", "11288 free");
  }

  @Test
  void badRequestsAndAGarbledNodeAreExplainedAndStopNobody(Cluster cluster) {
    Node garbled = sharedNode("garbled", 81_559);
    garbled.getMetadata().getAnnotations().put(VgpuNames.REGISTER, "garbled-0,ten:");
    cluster.create(List.of(garbled, sharedNode("sound", 24_576)));

    cluster.create(
        List.of(
            pod("huge", ONE_CARD + VGPU.memory() + "=30000").build(),
            pod("cores", ONE_CARD + VGPU.cores() + "=101").build(),
            pod("early", "cpu=1")
                .editSpec()
                .addToInitContainers(container("prepare", VGPU.number() + "=1"))
                .endSpec()
                .build(),
            pod("fine", ONE_CARD + VGPU.memory() + "=1024").build()));

    assertThat(cluster.awaitRunning("fine", 1)).containsExactly("sound");
    cluster.awaitPodsWaiting("huge", 1, "no card can hold", "24576");
    cluster.awaitPodsWaiting("cores", 1, "at most 100");
    cluster.awaitPodsWaiting("early", 1, "use a sidecar");
    cluster.awaitEvent("garbled", "FieldIgnored", VgpuNames.REGISTER, "garbled-0,ten");
  }

  @Test
  void podsOnAFailedCardAreEvictedAndStartOnAnother(Cluster cluster) {
    Node node = cluster.create(sharedNode("shared", 24_576, 24_576));
    cluster.create(deployment(1, pod("serve", ONE_CARD + VGPU.memory() + "=1024")).build());
    cluster.awaitRunning("serve", 1);
    String first = cluster.pods("serve").getFirst().getMetadata().getName();

    try (Reconfiguration configuration = new Reconfiguration(cluster)) {
      configuration.use(
          "{actions: allocate, tiers: [{plugins: [{name: gang}]}], eviction: {onCardFault: true}}");
      MergePatch.of(node)
          .set(
              Metadata.annotations(node).get(VgpuNames.REGISTER).replaceFirst("true", "false"),
              "metadata",
              "annotations",
              VgpuNames.REGISTER)
          .set("shared-0: Xid 79", "metadata", "annotations", VgpuNames.FAULTS)
          .apply(cluster.client());

      cluster.awaitEvent(first, "Evict", "its card shared-0 has failed: Xid 79");
      eventually(
          () -> assertThat(grantsOf(cluster, "serve")).containsExactly("shared-1,NVIDIA,1024,0:"));
    }
  }

  @Test
  void nobodyButTheExtenderWritesAGrant(Cluster cluster) {
    cluster.create(sharedNode("shared", 24_576));
    cluster.create(
        List.of(
            pod("running", ONE_CARD + VGPU.memory() + "=1024").build(),
            pod("waiting", "cpu=1").editSpec().withSchedulerName("nobody").endSpec().build()));
    cluster.awaitRunning("running", 1);
    Map<String, String> forged = Map.of(VgpuNames.GRANTS, "shared-0,NVIDIA,24576,0:");
    Binding binding =
        new BindingBuilder()
            .withNewMetadata()
            .withName("waiting")
            .withAnnotations(forged)
            .endMetadata()
            .withNewTarget()
            .withName("shared")
            .endTarget()
            .build();
    String namespace = "/api/v1/namespaces/" + cluster.namespace();
    var running = cluster.client().pods().withName("running");
    PatchContext merge = PatchContext.of(PatchType.JSON_MERGE);
    String patch = "{\"metadata\": {\"annotations\": {\"" + VgpuNames.GRANTS + "\": %s}}}";

    List<ThrowingCallable> attempts =
        List.of(
            () ->
                cluster.create(
                    pod("born", VGPU.number() + "=1")
                        .editMetadata()
                        .addToAnnotations(forged)
                        .endMetadata()
                        .editSpec()
                        .withNodeName("shared")
                        .endSpec()
                        .build()),
            () -> running.patch(merge, patch.formatted("\"shared-0,NVIDIA,24576,0:\"")),
            () -> running.patch(merge, patch.formatted("null")),
            () -> running.subresource("status").patch(merge, patch.formatted("null")),
            () -> cluster.client().raw(namespace + "/pods/waiting/binding", "POST", binding),
            () -> cluster.client().raw(namespace + "/bindings", "POST", binding));

    attempts.forEach(
        attempt -> assertThatThrownBy(attempt).hasMessageContaining("only the scheduler may"));
    MergePatch.of(cluster.pod("running"))
        .set("welcome", "metadata", "annotations", "other")
        .apply(cluster.client());
    assertThat(grantsOf(cluster, "running")).containsExactly("shared-0,NVIDIA,1024,0:");
  }

  @Test
  void aJobsTemplateCarriesNoGrantToItsPods(Cluster cluster) {
    cluster.create(sharedNode("shared", 24576));
    Map<String, String> forged =
        Map.of(VgpuNames.GRANTS, "shared-0,NVIDIA,24576,0:", VgpuNames.GRANT_NODE, "shared");

    Jobs job =
        Jobs.named(cluster, "forger")
            .task(
                "worker",
                1,
                "",
                "{}",
                pod -> pod.editOrNewMetadata().addToAnnotations(forged).endMetadata())
            .submit();

    job.awaitPhase(JobPhase.RUNNING);
    assertThat(job.pods().getFirst().getMetadata().getAnnotations())
        .doesNotContainKeys(VgpuNames.GRANTS, VgpuNames.GRANT_NODE);
  }

  /** With the cards NAME-0, NAME-1 and so on. */
  private static Node sharedNode(String name, int... memories) {
    List<Card> cards =
        IntStream.range(0, memories.length)
            .mapToObj(index ->
                new Card(
                    name + "-" + index, 10, memories[index], "NVIDIA-A30", true, Card.SHARED_MODE))
            .toList();
    Node node =
        node(
            name,
            "cpu=96,%s=%d,%s=%d,%s=%d"
                .formatted(
                    VGPU.number(),
                    10 * cards.size(),
                    VGPU.memory(),
                    IntStream.of(memories).sum(),
                    VGPU.cores(),
                    100 * cards.size()));
    node.getMetadata().getAnnotations().put(VgpuNames.REGISTER, Card.format(cards));
    return node;
  }

  private static Container container(String name, String resources) {
    return pod(name, resources)
        .buildSpec()
        .getContainers()
        .getFirst()
        .edit()
        .withName(name)
        .build();
  }

  private static List<String> grantsOf(Cluster cluster, String workload) {
    return cluster.pods(workload).stream()
        .flatMap(pod -> Metadata.annotation(pod, VgpuNames.GRANTS).stream())
        .toList();
  }
}
