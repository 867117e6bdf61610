package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class QueueTreeTest {
  private final World world = new World();

  @ParameterizedTest
  @EnumSource
  void everyAncestorsLimitHolds(Policy.Sharing sharing) {
    world.configure(PolicyDraft.shipped().sharing(sharing));
    world.nodes("node", 2, "gpu=8");
    world.put(queue("leaf").under("team").capability("gpu=5"));
    world.put(queue("team").under("division"));
    world.put(queue("cousin").under("division"));
    world.put(queue("division").capability("gpu=6"));
    singles("cousin", 2);

    singles("leaf", 8);

    assertThat(List.of(world.gpusOf("leaf"), world.gpusOf("division"))).containsExactly(4L, 6L);
  }

  @Test
  void aGuaranteeIsNeverLent() {
    world.node("node", "gpu=8");
    world.put(queue("assured").guarantee("gpu=3"));
    world.put(queue("other"));
    singles("default", 3);
    singles("other", 3);

    assertThat(world.gpusOf("default") + world.gpusOf("other")).isEqualTo(5);
    assertThat(world.reason("other2"))
        .isEqualTo(
            "the gang needs 1 nvidia.com/gpu, but the cluster has 3 free, and 3 guaranteed to other queues");

    singles("assured", 3);
    assertThat(world.gpusOf("assured")).isEqualTo(3);
    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aGuaranteeIsKeptUnderItsParentsLimitToo() {
    world.nodes("node", 2, "gpu=8");
    world.put(queue("team").capability("gpu=6"));
    world.put(queue("assured").under("team").guarantee("gpu=2"));
    world.put(queue("sibling").under("team"));

    singles("sibling", 8);

    assertThat(world.gpusOf("sibling")).isEqualTo(4);
  }

  @Test
  void proportionIgnoresParentsWeightsAndDrfFollowsThem() {
    assertThat(shareUnder(Policy.Sharing.PROPORTION)).containsExactly(4L, 4L, 4L);
    assertThat(shareUnder(Policy.Sharing.HIERARCHICAL_DRF)).containsExactly(3L, 3L, 6L);
  }

  @Test
  void hierarchyAnnotationsImplyTheirLevels() {
    world.configure(PolicyDraft.shipped().sharing(Policy.Sharing.HIERARCHICAL_DRF));
    world.put(queue("science").level("science", 1));
    world.put(queue("production").level("engineering", 1).level("production", 3));
    world.put(queue("development").level("engineering", 1).level("development", 1));
    Stream.of("science", "production", "development").forEach(queue -> singles(queue, 16));

    world.nodes("node", 2, "gpu=8");
    world.settle();

    assertThat(Stream.of("science", "production", "development").map(world::gpusOf))
        .containsExactly(8L, 6L, 2L);
  }

  @Test
  void aQueueOfHigherPriorityGoesFirst() {
    world.configure(PolicyDraft.withoutEviction());
    world.put(queue("first").priority(1));
    singles("default", 8);
    singles("first", 6);

    world.node("node", "gpu=8");
    world.settle();

    assertThat(world.gpusOf("first")).isEqualTo(6);
  }

  @Test
  void aFailedGpuShrinksTheTreeAndStopsNobody() {
    world.nodes("node", 4, "gpu=8");
    world.put(queue("all").capability("gpu=32").guarantee("gpu=22"));
    world.put(queue("some").capability("gpu=10").guarantee("gpu=10"));
    world.settle();
    world.node("node-0", "gpu=7");

    singles("all", 22);
    singles("some", 10);

    assertThat(List.of(world.gpusOf("all"), world.gpusOf("some"))).containsExactly(22L, 9L);
    assertThat(faultsOf("some")).singleElement().asString().contains("capped at 9");
  }

  @Test
  void aChildAboveItsParentsLimitIsCapped() {
    world.node("node", "cpu=64");
    world.put(queue("root").capability("cpu=60"));
    world.put(queue("child").capability("cpu=61"));
    world.submit(gang("over").pods(61, "cpu=1").queue("child"));
    world.submit(gang("within").pods(1, "cpu=60"));
    world.settle();

    assertThat(faultsOf("child"))
        .containsExactly("its capability of 61 cpu is capped at the 60 of queue root");
    assertThat(world.nodesOf("within")).hasSize(1);
  }

  @Test
  void brokenLinksAndAbsurdGuaranteesAreReportedAndStopNobody() {
    world.node("node", "gpu=8");
    world.put(queue("hen").under("egg"));
    world.put(queue("egg").under("hen"));
    world.put(queue("orphan").under("nobody").capability("gpu=1"));
    world.put(queue("greedy").guarantee("gpu=9999"));
    Stream.of("hen", "orphan", "default").forEach(queue -> singles(queue, 2));

    assertThat(Stream.of("hen", "orphan", "default").map(world::gpusOf))
        .containsExactly(2L, 1L, 2L);
    assertThat(faultsOf("egg")).singleElement().asString().contains("cycle");
    assertThat(faultsOf("orphan")).singleElement().asString().contains("nobody does not exist");
    assertThat(faultsOf("greedy")).singleElement().asString().contains("capped at 8");
    assertThat(faultsOf("default")).isEmpty();

    world.put(queue("egg"));
    world.settle();
    assertThat(faultsOf("hen")).isEmpty();
    assertThat(world.gpusOf("egg")).isEqualTo(2);
  }

  @Test
  void eachNodeGroupHasItsOwnLimit() {
    world.node("fast", "gpu=8", NodeGroups.LABEL + "=h200");
    world.node("slow", "gpu=8", NodeGroups.LABEL + "=a30");
    world.put(queue("team").limitedIn("h200", "gpu=2"));
    world.put(queue("leaf").under("team").limitedIn("a30", "gpu=5"));
    world.submit(gang("train").pods(7, "gpu=1").queue("leaf"));
    singles("leaf", 1);

    assertThat(world.nodesOf("train")).filteredOn("fast"::equals).hasSize(2);
    assertThat(world.reason("leaf0"))
        .contains("queue team at its limit of 2 nvidia.com/gpu in node group h200");
  }

  @Test
  void affinityIsInheritedAndAntiAffinityBars() {
    world.node("fast", "gpu=2", NodeGroups.LABEL + "=h200");
    world.node("slow", "gpu=2", NodeGroups.LABEL + "=a30");
    world.node("plain", "gpu=2");
    world.put(queue("team").requiring("a30"));
    world.put(queue("leaf").under("team"));
    world.put(queue("default").forbidding("h200"));

    singles("leaf", 4);
    singles("default", 4);

    assertThat(world.store().pods.values()).noneMatch(pod -> "fast".equals(pod.node()));
    assertThat(world.nodesOf("leaf0")).containsExactly("slow");
    assertThat(List.of(world.gpusOf("leaf"), world.gpusOf("default"))).containsExactly(2L, 2L);
  }

  private static List<Long> shareUnder(Policy.Sharing sharing) {
    QueueTreeTest test = new QueueTreeTest();
    test.world.configure(PolicyDraft.shipped().sharing(sharing));
    test.world.put(queue("team"));
    test.world.put(queue("one").under("team"));
    test.world.put(queue("two").under("team"));
    Stream.of("one", "two", "default").forEach(queue -> test.singles(queue, 12));
    test.world.node("node", "gpu=12");
    test.world.settle();
    return Stream.of("one", "two", "default").map(test.world::gpusOf).toList();
  }

  private void singles(String queue, int count) {
    for (int index = 0; index < count; index++) {
      world.submit(gang(queue + index).pods(1, "gpu=1").queue(queue));
    }
    world.settle();
  }

  private List<String> faultsOf(String queue) {
    return world.store().queueReports.get(queue).faults();
  }
}
