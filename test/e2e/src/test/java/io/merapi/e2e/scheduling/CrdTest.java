package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.job;
import static io.merapi.e2e.fixture.Workloads.pod;
import static io.merapi.sandbox.cluster.ClusterObjects.hyperNode;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.merapi.api.Names;
import io.merapi.api.PodGroupNames;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.scheduling.PodGroupStatus.Phase;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.topology.HyperNodeSpec.MemberType;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.Rules;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.kube.MergePatch;
import io.merapi.sandbox.Component;
import io.merapi.sandbox.cluster.ExampleCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** CRDs other than the chart's, in a sandbox of their own. The last test changes them. */
@TestMethodOrder(OrderAnnotation.class)
class CrdTest {
  private static final Path VOLCANO_CRDS = Command.ROOT.resolveSibling("shared/data/volcano-crds");
  private static final String SCHEMA = "/spec/versions/0/schema/openAPIV3Schema/properties";

  @AutoClose private static Sandbox sandbox;

  @BeforeAll
  static void start() {
    sandbox =
        Files.isDirectory(VOLCANO_CRDS)
            ? Sandbox.up("other-crds", "--empty", "--crds", VOLCANO_CRDS)
            : Sandbox.up("other-crds", "--empty");
  }

  @Test
  @Order(1)
  void volcanosOwnCrdsServeInPlaceOfOurs() {
    assumeTrue(Files.isDirectory(VOLCANO_CRDS), "Volcano's CRDs are not at " + VOLCANO_CRDS);
    try (Cluster cluster = new Cluster(sandbox)) {
      sandbox.kubectl("get", "crd", "nodeshards.shard.volcano.sh").succeeded();
      ExampleCluster.objects().forEach(cluster::create);

      cluster.submit(
          Gang.named("train").pods(4, "nvidia.com/gpu=8").queue("research").withinTier(1));
      cluster.submit(Gang.named("large").pods(5, "nvidia.com/gpu=8").withinTier(1));
      Pod solo = cluster.create(pod("solo", "cpu=1").build());

      assertThat(cluster.awaitRunning("train", 4).stream().map(Rules::domainOf).distinct())
          .hasSize(1);
      cluster.awaitGroupPhase("train", Phase.RUNNING);
      cluster.awaitWaiting("large", "no HyperNode of tier 1");
      cluster.awaitRunning("solo", 1);
      cluster.awaitGroupPhase(PodGroupNames.of(solo), Phase.RUNNING);
      eventually(() -> assertThat(read("hypernode/spine-1", "{.status.nodeCount}")).isEqualTo("8"));
      assertThat(read("queue/default", "{.status.state}")).isEqualTo("Open");
      Jobs job =
          Jobs.named(cluster, "job").with("plugins: {svc: []}").task("worker", 1, "cpu=1").submit();
      job.awaitPhase(JobPhase.RUNNING);
      job.end("worker-0", 0);
      assertThat(job.awaitPhase(JobPhase.COMPLETED).controlledResources())
          .containsEntry("merapi.io/succeeded", "worker=0");
      assertThat(sandbox.log(Component.EXTENDER)).doesNotContain("is invalid", "ERROR");
    }
  }

  @Test
  @Order(2)
  void fieldsOfALaterVolcanoSurviveOurWrites() {
    try (Cluster cluster = new Cluster(sandbox)) {
      addField("podgroups.scheduling.volcano.sh", "spec");
      addField("podgroups.scheduling.volcano.sh", "status");
      addField("podgroups.scheduling.volcano.sh", "status/properties/conditions/items");
      addField("hypernodes.topology.volcano.sh", "status");
      HyperNode rack =
          cluster.create(hyperNode("rack", 1, "rack", MemberType.NODE, List.of("host")));
      Job job = cluster.create(job(2, pod("train", "cpu=1")).build());
      String name = PodGroupNames.forOwner(job.getMetadata().getUid());
      cluster.awaitPodsWaiting("train", 2, "cpu");
      cluster.awaitWaiting(name, "cpu");
      String groupFields = "{.spec.novelty} {.status.novelty} {.status.conditions[*].novelty}";
      // Until the API server has taken up the new schemas, it prunes the fields.
      eventually(() -> {
        MergePatch.of(rack).set("rack", "status", "novelty").applyToStatus(cluster.client());
        MergePatch.of(cluster.podGroup(name))
            .set("spec", "spec", "novelty")
            .set("status", "status", "novelty")
            .set(
                List.of(Map.of("type", "Novel", "status", "True", "novelty", "condition")),
                "status",
                "conditions")
            .apply(cluster.client());
        assertThat(read("hypernode/rack", "{.status.novelty}")).isEqualTo("rack");
        assertThat(read(cluster, name, groupFields)).isEqualTo("spec status condition");
      });

      MergePatch.of(job)
          .set("2", "metadata", "annotations", Names.GROUP_MIN_MEMBER)
          .apply(cluster.client());
      eventually(() -> assertThat(cluster.podGroup(name).getSpec().minMember()).isEqualTo(2));
      cluster.create(node("host", "cpu=2"));

      cluster.awaitGroupPhase(name, Phase.RUNNING);
      assertThat(read(cluster, name, groupFields)).isEqualTo("spec status condition");
      eventually(() ->
          assertThat(read("hypernode/rack", "{.status.nodeCount} {.status.novelty}"))
              .isEqualTo("1 rack"));
    }
  }

  private static void addField(String crd, String parent) {
    String patch =
        """
        [{"op": "add", "path": "%s/%s/properties/novelty", "value": {"type": "string"}}]
        """
            .formatted(SCHEMA, parent);
    sandbox.kubectl("patch", "crd", crd, "--type=json", "--patch", patch).succeeded();
  }

  private static String read(String object, String fields) {
    return sandbox.kubectl("get", object, "-o", "jsonpath=" + fields).succeeded();
  }

  private static String read(Cluster cluster, String podGroup, String fields) {
    return cluster
        .sandbox()
        .kubectl("get", "podgroup", podGroup, "-n", cluster.namespace(), "-o", "jsonpath=" + fields)
        .succeeded();
  }
}
