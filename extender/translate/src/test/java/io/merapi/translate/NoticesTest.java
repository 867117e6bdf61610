package io.merapi.translate;

import static io.merapi.translate.Manifests.annotated;
import static io.merapi.translate.Manifests.group;
import static io.merapi.translate.Manifests.pod;
import static io.merapi.translate.Manifests.queue;
import static io.merapi.translate.Manifests.resident;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Names;
import io.merapi.api.scheduling.Queue;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NoticesTest {
  private final World world = new World();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          subGroupPolicy: [{networkTopology: {mode: soft, highestTierAllowed: 1}}] | of spec.subGroupPolicy[0].networkTopology is ignored
          minMember: 2, minTaskMember: {a: 2, b: 1}       | spec.minTaskMember is ignored
          priorityClassName: absent                       | PriorityClass absent does not exist
          minResources: {requests.storage: 1Ti}           | requests.storage in spec.minResources is ignored
          networkTopology: {highestTierAllowed: 1, highestTierName: rack} | highestTierName is ignored
          networkTopology: {mode: soft, highestTierAllowed: 1} | as its mode is soft
          """)
  void aPodGroupFieldWithoutEffectIsNamed(String spec, String words) {
    assertThat(world.put(group("train", spec)).messages())
        .singleElement()
        .asString()
        .contains(words);
  }

  @ParameterizedTest
  @ValueSource(strings = {"extendClusters: [{name: far}]", "type: kube"})
  void aQueueFieldWithoutEffectIsNamed(String spec) {
    assertThat(world.put(queue("speech", spec)).messages())
        .containsExactly("not supported, and without effect: spec." + spec.split(":")[0]);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Queue    | volcano.sh/hierarchy                        | root/a
          PodGroup | volcano.sh/sla-waiting-time                 | soon
          PodGroup | sla-waiting-time                            | -1h
          PodGroup | volcano.sh/task-topology | ps,worker
          PodGroup | volcano.sh/preemptable                      | yes
          Pod      | volcano.sh/preemptable                      | no
          Pod      | volcano.sh/cooldown-time                    | 600
          PodGroup | merapi.io/running-estimate                  | 2d
          PodGroup | volcano.sh/jdb-min-available                | 101%
          Queue    | merapi.io/ordering                          | lifo
          Queue    | merapi.io/placement                         | binpack
          Queue    | merapi.io/preempt-within                    | never
          Pod      | volcano.sh/revocable-zone                   | night
          Pod      | volcano.sh/qos-level                        | be
          Pod      | volcano.sh/task-priority                    | high
          Pod      | volcano.sh/task-priority                    | 9999999999
          Pod      | scheduling.volcano.sh/group-name            | another
          Pod      | scheduling.volcano.sh/queue-allocation-gate | true
          """)
  void anAnnotationWithoutEffectIsNamed(String kind, String name, String value) {
    HasMetadata object =
        Map.of("Queue", queue("speech", ""), "PodGroup", group("train", ""), "Pod", pod(""))
            .get(kind);
    assertThat(world.put(annotated(object, name, value)).notices)
        .singleElement()
        .satisfies(notice -> {
          assertThat(notice.object()).isSameAs(object);
          assertThat(notice.reason()).isEqualTo("FieldIgnored");
          assertThat(notice.message()).contains(name);
        });
  }

  @Test
  void aQueuesPercentageIsNamedButNotItsDeviceClasses() {
    world.put(
        queue(
            "speech",
            "capability: {cpu: 1, deviceclass/a: 2}, deserved: {volcano.sh/vgpu-memory-percentage: 8}"));
    assertThat(world.messages())
        .containsExactly("not supported, and without effect: volcano.sh/vgpu-memory-percentage");
  }

  @Test
  void whatHoldsAnywayAndThePodsOfOthersEarnNoNotice() {
    world.put(
        queue("a", "parent: root, reclaimable: true, guarantee: {}, dequeueStrategy: traverse"),
        queue("b", "parent: '', type: '', priority: 0"),
        group("train", "minMember: 2, minTaskMember: {a: 2}, minResources: {limits.cpu: 1}"),
        annotated(pod(""), Names.PREEMPTABLE, "false"),
        annotated(pod(""), Names.PREEMPTABLE, "True"),
        annotated(pod(""), "scheduling.volcano.sh/group-name", "gang"),
        annotated(resident("guest", "other", "a", "", ""), Names.REVOCABLE_ZONE, "night"));
    assertThat(world.notices).isEmpty();
  }

  @Test
  void aNoticeIsRepeatedOnlyAfterAChangeOrForANewObject() {
    Queue typed = queue("speech", "type: kube");
    assertThat(world.put(typed, queue("speech", "type: other")).notices).hasSize(1);
    assertThat(world.put(queue("speech", ""), typed).notices).hasSize(2);
    assertThat(world.remove(typed).put(typed).notices).hasSize(3);
  }

  @Test
  void theLikePodsOfAGangShareOneNotice() {
    for (String name : List.of("first", "second", "third")) {
      world.put(annotated(pod(name, "", ""), Names.REVOCABLE_ZONE, "night"));
    }
    Pod outsider = annotated(pod("outsider", "", ""), Names.GROUP_NAME, "another");
    world.put(annotated(outsider, Names.REVOCABLE_ZONE, "night"));
    assertThat(world.notices)
        .extracting(notice -> notice.object().getMetadata().getName())
        .containsExactly("first", "outsider");
  }
}
