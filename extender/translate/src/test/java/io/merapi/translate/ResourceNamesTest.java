package io.merapi.translate;

import static io.merapi.translate.Manifests.group;
import static io.merapi.translate.Manifests.node;
import static io.merapi.translate.Manifests.pod;
import static io.merapi.translate.Manifests.resident;
import static io.merapi.translate.ResourceNames.MOST_UNOFFERED;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.engine.protocol.Event;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ResourceNamesTest {
  private static final Node GPU_NODE =
      Manifests.of(
          Node.class, "gpu", "", "spec: {}, status: {allocatable: {pods: 9, nvidia.com/gpu: 8}}");

  private final World world = new World(node("a", ""));

  @Test
  void aGroupWithVeryManyNamesWaitsAndKeepsNoOtherNameOut() {
    world.put(group("odd", "minResources: {cpu: 1, %s}".formatted(madeUp(1000))));
    assertThat(world.lastGroup().fault()).contains("\"example.com/r0\", which no node has");
    assertThat(world.lastGroup().minResources().amounts()).containsOnlyKeys("cpu");

    world.put(group("train", "minResources: {nvidia.com/gpu: 8}"));
    assertThat(world.lastGroup().fault()).isNull();
    assertThat(world.lastGroup().minResources().amounts()).containsOnlyKeys("nvidia.com/gpu");
  }

  @Test
  void aBoundPodCountsForWhatNodesHave() {
    world.put(resident("odd", "other", "a", "", requesting("cpu: 1, " + madeUp(1000))));
    assertThat(world.lastPod().shape().request().amounts()).containsOnlyKeys("cpu", "pods");
  }

  @Test
  void whatWasKeptOutIsReadAgainOnceANodeHasIt() {
    world.put(group("odd", "minResources: {%s}".formatted(madeUp(MOST_UNOFFERED))));
    world.put(
        group("gang", "minResources: {nvidia.com/gpu: 8}"), pod(requesting("nvidia.com/gpu: 8")));
    assertThat(world.lastGroup().fault()).contains("nvidia.com/gpu");
    assertThat(world.lastPod().membership().obstacle()).contains("nvidia.com/gpu");

    assertThat(world.put(GPU_NODE).fittingNodes()).isEqualTo("gpu");
  }

  @Test
  void aDeletedObjectIsNotReadAgain() {
    world.put(pod(requesting(madeUp(1000)))).remove(pod("")).put(GPU_NODE);
    assertThat(world.all(Event.PutPod.class)).hasSize(1);
  }

  private static String requesting(String amounts) {
    return "containers: [{resources: {requests: {%s}}}]".formatted(amounts);
  }

  private static String madeUp(int count) {
    return IntStream.range(0, count)
        .mapToObj("example.com/r%d: 1"::formatted)
        .collect(joining(", "));
  }
}
