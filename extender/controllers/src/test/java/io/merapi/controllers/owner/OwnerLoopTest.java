package io.merapi.controllers.owner;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.flow.JobFlow;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnerLoopTest {
  private static JobFlow flow(String fields) {
    return new KubernetesSerialization().unmarshal("---\n{%s}".formatted(fields), JobFlow.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | metadata: {annotations: {merapi.io/message: request 2 was refused}}
          true  | metadata: {}
          false | metadata: {annotations: {merapi.io/message: request 1 was refused}}
          false | metadata: {annotations: {merapi.io/loops: '[]'}}
          false | metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}
          false | metadata: {}, spec: {flows: [{name: a}]}
          false | metadata: {}, status: {state: {phase: Running}}
          """)
  void onlyANewMessageAloneIsAnEcho(boolean echo, String after) {
    JobFlow before = flow("metadata: {annotations: {merapi.io/message: request 1 was refused}}");

    assertThat(OwnerLoop.isEcho(before, flow(after))).isEqualTo(echo);
  }
}
