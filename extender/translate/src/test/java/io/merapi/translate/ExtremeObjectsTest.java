package io.merapi.translate;

import static io.merapi.translate.Manifests.annotated;
import static io.merapi.translate.Manifests.group;
import static io.merapi.translate.Manifests.node;
import static io.merapi.translate.Manifests.pod;
import static io.merapi.translate.Manifests.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.Names;
import io.merapi.api.topology.HyperNode;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.time.Timing;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A failure in the engine ends the process, so nothing that a user can store may cause one. */
class ExtremeObjectsTest {
  private final World world =
      new World(
          node("a", ""),
          pod("sound", "", ""),
          annotated(
              pod(
                  "odd",
                  "volcano.sh/task-spec: a",
                  "containers: [{resources: {requests: {cpu: 1}}}]"),
              Names.GROUP_NAME,
              "odd"));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "minMember: -5",
        "minMember: 99999999999999",
        "minMember: 2147483647, minTaskMember: {a: 2147483647, b: 2147483647, c: -2147483648}",
        "minMember: 2147483647, minTaskMember: {a: 2147483646, '': 1}",
        "minResources: {cpu: '1e999', memory: '-1', '': 1, requests.: 1, a/b: 9Ei}",
        "networkTopology: {highestTierAllowed: -1}",
        "networkTopology: {highestTierAllowed: 9223372036854775807}",
        "networkTopology: {highestTierName: '%s%n'}",
        "queue: root"
      })
  void noPodGroupStopsTheOthers(String spec) {
    world.put(queue("root", ""), group("odd", spec));
    assertTheSoundPodIsPlanned();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "weight: -1",
        "weight: 99999999999999, parent: odd",
        "capability: {cpu: '-1', pods: '1e999', '': 0}",
        "capability: {cpu: '1e-999'}",
        "deserved: {cpu: '1e999', '': 1}, priority: 99999999999999",
        "deserved: {cpu: '-1'}, guarantee: {resource: {cpu: '-1'}}, priority: -1",
        "guarantee: {resource: {cpu: '1e999', pods: '1e999'}}, parent: absent",
        "affinity: {nodeGroupAffinity: {requiredDuringSchedulingIgnoredDuringExecution: ['', '']}}"
      })
  void noQueueStopsTheOthers(String spec) {
    world.put(queue("odd", spec), group("odd", "queue: odd, minResources: {cpu: 1}"));
    assertTheSoundPodIsPlanned();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "tier: -1, members: [{type: Node, selector: {exactMatch: {name: a}}}]",
        "tier: 9223372036854775807, members: [{type: Node, selector: {exactMatch: {name: a}}}]",
        "tier: 1, members: [{type: HyperNode, selector: {exactMatch: {name: odd}}}]",
        "tier: 1, members: [{type: Node, selector: {exactMatch: {}}}, {}]",
        "tier: 1, members: [{type: Node, selector: {regexMatch: {pattern: '((a?){1000}){100}'}}}]"
      })
  void noHyperNodeStopsAGang(String spec) {
    world.put(
        Manifests.of(HyperNode.class, "odd", "", "spec: {%s}".formatted(spec)),
        group("odd", "networkTopology: {highestTierAllowed: 1}"));
    assertTheSoundPodIsPlanned();
  }

  /** Goes on for a while, so that the reasons for waiting are worded too. */
  private void assertTheSoundPodIsPlanned() {
    Engine engine = new Engine(Timing.DEFAULT);
    world.events.forEach(engine::apply);
    List<Decision> decisions = new ArrayList<>(engine.decide());
    engine.setTime(10_000);
    decisions.addAll(engine.decide());
    assertThat(decisions).contains(new Decision.Nominate(Pods.refOf(pod("sound", "", "")), "a"));
    assertThat(engine.usage().queues()).isNotEmpty();
  }
}
