package io.merapi.translate;

import static io.merapi.translate.Manifests.annotated;
import static io.merapi.translate.Manifests.node;
import static io.merapi.translate.Manifests.pod;
import static io.merapi.translate.Manifests.resident;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Names;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.PodSpec;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodsTest {
  private static final String TOO_LONG = "'" + "1".repeat(200) + "'";

  private final World world = new World(node("a", ""));

  @Test
  void aPodOfAnotherSchedulerCountsOnceItIsBound() {
    String spec = "containers: [{resources: {requests: {cpu: 8}}}]";
    world.put(Manifests.of(Pod.class, "guest", "namespace: other", "spec: {%s}".formatted(spec)));
    assertThat(world.all(Event.PutPod.class)).isEmpty();
    PodSpec bound = world.put(resident("guest", "other", "a", "", spec)).lastPod();
    assertThat(bound.membership()).isNull();
    assertThat(bound.shape().request().amounts()).isEqualTo(Map.of("cpu", 8000L, "pods", 1L));
    assertThat(world.put(pod(spec)).fittingNodes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          labels: {volcano.sh/task-index: '12'}                        | 12
          annotations: {batch.kubernetes.io/job-completion-index: '3'} | 3
          labels: {volcano.sh/task-index: '-1'}                        | 0
          labels: {volcano.sh/task-index: '99999999999'}               | 0
          """)
  void aPodsRankIsItsIndex(String metadata, int rank) {
    world.put(
        Manifests.of(
            Pod.class, "worker", "namespace: team, " + metadata, "spec: {schedulerName: volcano}"));
    assertThat(world.lastPod().membership().rank()).isEqualTo(rank);
  }

  @Test
  void aPodWithoutAGroupBelongsToThatOfItsController() {
    String metadata = "namespace: team, ownerReferences: [{controller: true, uid: set}]";
    world.put(Manifests.of(Pod.class, "web", metadata, "spec: {schedulerName: volcano}"));
    assertThat(world.lastPod().membership().group())
        .isEqualTo(new GroupRef("team", "podgroup-set"));
  }

  @Test
  void annotationsOverrideTheRoleLabelAndThePriority() {
    Pod pod = pod("worker", Names.TASK_SPEC + ": labelled", "priority: 7");
    assertThat(world.put(pod).lastPod().membership())
        .extracting(PodSpec.Membership::role, PodSpec.Membership::priority)
        .containsExactly("labelled", 7);
    annotated(annotated(pod, Names.TASK_SPEC, "annotated"), Names.TASK_PRIORITY, "-3");
    assertThat(world.put(pod).lastPod().membership())
        .extracting(PodSpec.Membership::role, PodSpec.Membership::priority)
        .containsExactly("annotated", -3);
  }

  @Test
  void onlyTheGatesOfOthersHoldAPod() {
    assertThat(world.put(pod("schedulingGates: [{name: merapi.io/gang}]")).fittingNodes())
        .isEqualTo("a");
    world.put(pod("schedulingGates: [{name: merapi.io/gang}, {name: example.com/quota}]"));
    assertThat(world.lastPod().membership().obstacle())
        .isEqualTo("is held by the scheduling gate example.com/quota");
  }

  @ParameterizedTest
  @CsvSource({
    "Pending,PENDING",
    "Running,RUNNING",
    "Succeeded,SUCCEEDED",
    "Failed,FAILED",
    "Unknown,PENDING"
  })
  void thePhaseCarriesOver(String phase, PodSpec.Phase expected) {
    String rest = "spec: {nodeName: a}, status: {phase: %s}".formatted(phase);
    world.put(Manifests.of(Pod.class, "guest", "namespace: other", rest));
    assertThat(world.lastPod().phase()).isEqualTo(expected);
  }

  @Test
  void aPodWithAnUnreadableRequestWaitsAndSaysWhy() {
    world.put(pod("containers: [{resources: {requests: {cpu: %s}}}]".formatted(TOO_LONG)));
    assertThat(world.lastPod().membership().obstacle())
        .startsWith("has a request that cannot be read: cpu");
    assertThat(world.fittingNodes()).isEmpty();
  }

  @Test
  void aNodeWithOneUnreadableAmountServesWithTheRest() {
    String status = "status: {allocatable: {pods: 1, example.com/odd: %s}}".formatted(TOO_LONG);
    world.put(Manifests.of(Node.class, "b", "", status), pod(""));
    assertThat(world.fittingNodes()).isEqualTo("a b");
    assertThat(world.messages()).singleElement().asString().contains("none for example.com/odd");
  }

  @Test
  void aNodeThatHasNotReportedYetTakesNoPod() {
    world.put(Manifests.of(Node.class, "new", "", ""), pod(""));
    assertThat(world.fittingNodes()).isEqualTo("a");
  }
}
