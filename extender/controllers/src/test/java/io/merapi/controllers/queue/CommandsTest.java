package io.merapi.controllers.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.bus.Command;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {
  private static final String CLOSE =
      "action: CloseQueue, target: {apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue}";

  @Test
  void theOldestGoesFirstEvenWithinOneSecond() {
    Command edited = given("12:00:00", 5000);
    Command second = given("12:00:01", 999);
    Command third = given("12:00:01", 1000);
    Command fourth = given("12:00:01", 1001);

    assertThat(Commands.toServe(List.of(fourth, third, edited, second)))
        .containsExactly(edited, second, third, fourth);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          action: Dance, target: {apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue}        | true
          action: CloseQueue                                                                     | true
          action: AbortJob                                                                       | false
          action: AbortJob, target: {apiVersion: batch.volcano.sh/v1alpha1, kind: Job}           | false
          action: CloseQueue, target: {apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup} | false
          action: CloseQueue, target: {apiVersion: rabbitmq.com/v1beta1, kind: Queue}            | false
          """)
  void commandsForOtherKindsAreLeftAlone(String fields, boolean served) {
    assertThat(Commands.awaitsService(parse(fields))).isEqualTo(served);
  }

  @Test
  void oneThatAFinalizerKeepsIsNotServedAgain() {
    Command kept = parse(CLOSE + ", metadata: {deletionTimestamp: '2026-01-01T12:00:00Z'}");

    assertThat(Commands.toServe(List.of(kept))).isEmpty();
  }

  private static Command given(String time, int version) {
    return parse(
        "%s, metadata: {creationTimestamp: '2026-01-01T%sZ', resourceVersion: '%d'}"
            .formatted(CLOSE, time, version));
  }

  private static Command parse(String fields) {
    return new KubernetesSerialization().unmarshal("---\n{" + fields + "}", Command.class);
  }
}
