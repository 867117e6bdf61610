package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodMessagesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          type: PodScheduled, status: 'False', reason: Unschedulable, message: no volume | no volume
          type: PodScheduled, status: 'False', reason: SchedulerError, message: timeout  | timeout
          type: PodScheduled, status: 'False', message: '0/3 nodes: 3 merapi: waiting'   |
          type: PodScheduled, status: 'False', reason: SchedulingGated, message: gated   |
          type: PodScheduled, status: 'False'                                            |
          type: PodScheduled, status: 'True', message: placed                            |
          type: Ready, status: 'False', message: starting                                |
          """)
  void onlyKubeSchedulersOwnWordsAreARefusal(String condition, String refusal) {
    assertThat(PodMessages.refusalOf(pod("status: {conditions: [{%s}]}".formatted(condition))))
        .isEqualTo(Optional.ofNullable(refusal));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          spec: {}                         |
          status: {nominatedNodeName: ''}  |
          status: {nominatedNodeName: a}   | a
          """)
  void anEmptyNominationIsNone(String fields, String node) {
    assertThat(PodMessages.nominationOf(pod(fields))).isEqualTo(node);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                             | false
          {name: example.com/quota}                      | false
          {name: example.com/quota}, {name: merapi.io/gang} | true
          """)
  void ourGateIsToldFromOthers(String gates, boolean hasOurs) {
    assertThat(PodMessages.hasOurGate(pod("spec: {schedulingGates: [%s]}".formatted(gates))))
        .isEqualTo(hasOurs);
  }

  private static Pod pod(String fields) {
    return new KubernetesSerialization().unmarshal("---\n{%s}".formatted(fields), Pod.class);
  }
}
