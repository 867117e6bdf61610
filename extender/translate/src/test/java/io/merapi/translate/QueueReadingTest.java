package io.merapi.translate;

import static io.merapi.translate.Manifests.annotated;
import static io.merapi.translate.Manifests.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.Names;
import io.merapi.api.scheduling.Queue;
import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueReadingTest {
  @Test
  void weightAndCapabilityCarryOver() {
    QueueSpec queue = describe(queue("speech", "weight: 3, capability: {cpu: 2, rdma/a: 0}"));
    assertThat(queue.weight()).isEqualTo(3);
    assertThat(queue.capability().amounts()).isEqualTo(Map.of("cpu", 2000L, "rdma/a", 0L));
  }

  @Test
  void noCpuOrMemoryMeansNoLimitAsInVolcano() {
    QueueSpec queue = describe(queue("speech", "capability: {cpu: 0, memory: 0, pods: 0}"));
    assertThat(queue.capability().amounts()).isEqualTo(Map.of("pods", 0L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          status: {}                         |
          status: {state: Open}              |
          status: {state: Closing}           | is closed
          status: {state: Closed}            | is closed
          spec: {capability: {cpu: plenty}}  | has a capability that cannot be read: cpu: "plenty" is not a quantity such as 8, 500m or 64Gi
          """)
  void aClosedOrUnreadableQueueStartsNothing(String fields, String obstacle) {
    assertThat(describe(Manifests.of(Queue.class, "speech", "", fields)).obstacle())
        .isEqualTo(obstacle);
  }

  @Test
  void everyFieldAndAnnotationCarriesOverWithoutANotice() {
    Queue queue =
        Manifests.of(
            Queue.class,
            "vision",
            """
            creationTimestamp: '1970-01-01T00:01:00Z',
            annotations: {merapi.io/ordering: fair-share, merapi.io/placement: spread,
              merapi.io/preempt-within: 'false',
              volcano.sh/nodegroup-resource-limits: '{"h200": {"cpu": 1.5, "a/gpu": "0"}}'}\
            """,
            """
            spec: {parent: research, weight: 3, priority: 7, reclaimable: false,
              capability: {cpu: 9}, deserved: {cpu: 4}, guarantee: {resource: {cpu: 2}},
              affinity: {
                nodeGroupAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [a],
                  preferredDuringSchedulingIgnoredDuringExecution: [c, b]},
                nodeGroupAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [d],
                  preferredDuringSchedulingIgnoredDuringExecution: [e]}}}\
            """);
    NodeGroups nodeGroups =
        new NodeGroups(
            List.of("a"),
            List.of("c", "b"),
            List.of("d"),
            List.of("e"),
            Map.of("h200", new Resources(Map.of("cpu", 1500L, "a/gpu", 0L))));
    QueueSpec.Conduct conduct =
        new QueueSpec.Conduct(
            QueueSpec.Ordering.FAIR_SHARE, QueueSpec.Placement.SPREAD, false, false);
    assertThat(describe(queue))
        .isEqualTo(
            new QueueSpec(
                "vision",
                60_000,
                "research",
                List.of(),
                3,
                7,
                cores(9),
                cores(4),
                cores(2),
                nodeGroups,
                conduct,
                null));
    assertThat(noticeOf(queue)).isEmpty();
  }

  @Test
  void aPlainQueueIsAChildOfTheRootThatFollowsTheConfiguration() {
    assertThat(describe(queue("speech", "parent: root")))
        .extracting(QueueSpec::parent, QueueSpec::nodeGroups, QueueSpec::conduct)
        .containsExactly(null, NodeGroups.NONE, QueueSpec.Conduct.DEFAULT);
  }

  @Test
  void theRootHasNoParent() {
    assertThat(describe(queue("root", "parent: speech")).parent()).isNull();
    assertThat(noticeOf(queue("root", "parent: speech"))).contains("spec.parent is ignored");
  }

  @ParameterizedTest
  @CsvSource({
    "traverse, fifo, FIFO, false",
    "traverse, Priority, PRIORITY, false",
    "traverse, lifo, , true",
    "fifo, '', FIFO, false",
    "fifo, fair-share, FIFO, true"
  })
  void theDequeueStrategyOverridesTheOrderingAnnotation(
      String strategy, String annotation, QueueSpec.Ordering ordering, boolean isNoticed) {
    Queue queue =
        annotated(queue("speech", "dequeueStrategy: " + strategy), Names.ORDERING, annotation);
    assertThat(describe(queue).conduct().ordering()).isEqualTo(ordering);
    assertThat(noticeOf(queue).contains(Names.ORDERING)).isEqualTo(isNoticed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''          | root/eng/prod | 100/50/8 | eng=50 prod=8 | ''
          ''          | eng/prod      | 2.0/8    | eng=2 prod=8  | ''
          ''          | rooted        | 2        | rooted=2      | ''
          ''          | root          | 1        | ''            | ''
          ''          | root/eng      | 1/2.6    | eng=3         | 2.6 in volcano.sh/hierarchy-weights counts as 3
          ''          | root/eng      | 1/0      | eng=1         | counts as 1
          ''          | root/eng      | 1        | ''            | they have 2 and 1 levels
          ''          | root/eng      | 1/two    | ''            | "two" is not a weight
          ''          | root//eng     | 1/1/1    | ''            | a level has no name
          parent: lab | root/eng      | 1/2      | ''            | as spec.parent is given
          """)
  void theHierarchyAnnotationsGiveTheLevelsBelowTheRoot(
      String spec, String path, String weights, String levels, String notice) {
    Queue queue = annotated(queue("speech", spec), Names.HIERARCHY, path);
    annotated(queue, Names.HIERARCHY_WEIGHTS, weights);
    assertThat(
            describe(queue).hierarchy().stream()
                .map(level -> level.name() + "=" + level.weight())
                .collect(Collectors.joining(" ")))
        .isEqualTo(levels);
    assertThat(noticeOf(queue)).contains(notice);
    assertThat(noticeOf(queue).isEmpty()).isEqualTo(notice.isEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          h200: {cpu: 1}               | it is not JSON
          {"h200": {"cpu": 1}} x       | it is not JSON
          {"h200": {}, "h200": {}}     | h200
          {"cpu": "1"}                 | it must map node groups to amounts
          []                           | it must map node groups to amounts
          {"h200": {"cpu": "plenty"}}  | cpu: "plenty" is not a quantity
          {"h200": {"cpu": null}}      | cpu: "null" is not a quantity
          {"h200": {"cpu": -1}}        | cpu: "-1" is negative
          """)
  void unreadableNodeGroupLimitsStopTheQueueAndNameTheCause(String limits, String cause) {
    Queue queue = annotated(queue("speech", ""), Names.NODE_GROUP_LIMITS, limits);
    assertThat(describe(queue).obstacle()).contains(Names.NODE_GROUP_LIMITS, cause);
    assertThat(noticeOf(queue)).contains("starts nothing", cause);
  }

  @Test
  void anUnreadableGuaranteeKeepsOthersFromReclaiming() {
    Queue queue = queue("speech", "guarantee: {resource: {cpu: plenty}}");
    assertThat(describe(queue).conduct().reclaimable()).isFalse();
    assertThat(describe(queue).obstacle()).isNull();
    assertThat(noticeOf(queue)).contains("spec.guarantee", "\"plenty\"");
  }

  private static Resources cores(long count) {
    return new Resources(Map.of("cpu", count * 1000));
  }

  private static QueueSpec describe(Queue queue) {
    return QueueReading.of(queue).spec();
  }

  private static String noticeOf(Queue queue) {
    return String.join("; ", QueueReading.of(queue).ignored());
  }
}
