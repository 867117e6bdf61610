package io.merapi.translate;

import static io.merapi.translate.Manifests.annotated;
import static io.merapi.translate.Manifests.node;
import static io.merapi.translate.Manifests.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Names;
import io.merapi.api.colocation.ColocationNames;
import io.merapi.engine.spec.Habits;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodHabitsTest {
  private final World world = new World();

  @ParameterizedTest
  @CsvSource({
    ",,false",
    "*,,true",
    ",true,true",
    ",false,false",
    "*,false,false",
    "night,true,false"
  })
  void aPodIsRevocableOnlyIfItSaysSo(
      @Nullable String zone, @Nullable String preemptable, boolean expected) {
    Pod pod = pod("");
    Optional.ofNullable(zone).ifPresent(text -> annotated(pod, Names.REVOCABLE_ZONE, text));
    Optional.ofNullable(preemptable).ifPresent(text -> annotated(pod, Names.PREEMPTABLE, text));
    assertThat(world.put(pod).lastPod().shape().habits().isRevocable()).isEqualTo(expected);
  }

  @Test
  void aBurstIsWhatTheLimitsHaveOverTheRequests() {
    world.put(asking("requests: {cpu: 1, memory: 1Ki}, limits: {cpu: 2500m}"));
    assertThat(world.lastPod().shape().habits()).isEqualTo(new Habits(1500, 0, false));
  }

  @Test
  void aNodeUnderPressureKeepsOnlyBatchPodsAway() {
    world.put(
        node("calm", ""), annotated(node("pressed", ""), ColocationNames.UNDER_PRESSURE, "true"));
    assertThat(world.put(pod("")).fittingNodes()).contains("calm", "pressed");
    assertThat(world.put(annotated(pod(""), ColocationNames.QOS_LEVEL, "BE")).fittingNodes())
        .isEqualTo("calm");
    assertThat(world.notices).isEmpty();
  }

  @Test
  void slipsInAskingForLentCapacityAreNamed() {
    world.put(asking("requests: {kubernetes.io/batch-cpu: 500m}"));
    assertThat(String.join("", world.messages()))
        .contains("write 500, and not 500m", "without volcano.sh/qos-level: BE");
  }

  private static Pod asking(String resources) {
    return pod("containers: [{name: main, resources: {%s}}]".formatted(resources));
  }
}
