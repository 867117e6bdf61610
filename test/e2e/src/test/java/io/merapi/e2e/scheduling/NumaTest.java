package io.merapi.e2e.scheduling;

import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.numa.NumaDetails;
import io.merapi.api.numa.Numatopology;
import io.merapi.api.numa.NumatopologySpec;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@OnSandbox
class NumaTest {
  private static final String NODE = "dual";

  @Test
  void aGangWaitsUntilAReportShowsRoomOnOneNumaNode(Cluster cluster) {
    cluster.create(node(NODE, "cpu=16,memory=16Gi"));
    Numatopology broken = topology("4-11");
    broken.getMetadata().setAnnotations(Map.of(NumaDetails.ANNOTATION, "{"));
    cluster.create(broken);
    cluster.awaitEvent(NODE, "FieldIgnored", NumaDetails.ANNOTATION + " cannot be read");

    report(cluster, "4-11");
    // The annotation keeps the pods off the node until that report has been seen.
    cluster.submit(
        Gang.named("train")
            .pods(
                2,
                "cpu=6,memory=1Gi",
                pod ->
                    pod.editMetadata()
                        .addToAnnotations("volcano.sh/numa-topology-policy", "single-numa-node")
                        .endMetadata()));
    cluster.awaitWaiting("train", "single-numa-node, and no NUMA node with 6 cpu free");

    report(cluster, "0-15");

    assertThat(cluster.awaitRunning("train", 2)).containsOnly(NODE);
  }

  private static void report(Cluster cluster, String freeCpus) {
    cluster.client().resource(topology(freeCpus)).update();
  }

  private static Numatopology topology(String freeCpus) {
    Numatopology topology = new Numatopology();
    topology.getMetadata().setName(NODE);
    topology.setSpec(
        new NumatopologySpec(
            Map.of(
                NumatopologySpec.CPU_MANAGER_POLICY, "static",
                NumatopologySpec.TOPOLOGY_MANAGER_POLICY, "single-numa-node"),
            Map.of(),
            Map.of(NumatopologySpec.CPU, new NumatopologySpec.Pool(freeCpus, 16)),
            IntStream.range(0, 16)
                .boxed()
                .collect(
                    Collectors.toMap(
                        String::valueOf,
                        cpu -> new NumatopologySpec.CpuPlace(cpu / 8, cpu / 8, cpu))),
            List.of()));
    return topology;
  }
}
