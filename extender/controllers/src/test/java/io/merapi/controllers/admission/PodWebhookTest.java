package io.merapi.controllers.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.api.Lane;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.kube.http.BadRequestException;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class PodWebhookTest {
  private final PodWebhook webhook =
      new PodWebhook(LaneChoiceTest.among(Lane.EXTENDER), VgpuResources.DEFAULT, List::of);

  private static JsonNode json(String singleQuoted) {
    return JsonMapper.shared().readTree(singleQuoted.replace('\'', '"'));
  }

  /** The patch in the answer, which must admit the pod. */
  private JsonNode patch(String operation, String metadata, String spec) {
    JsonNode pod =
        json("{'kind': 'Pod', 'metadata': {%s}, 'spec': {%s}}".formatted(metadata, spec));
    var response =
        new Review(new Request("7", operation, "lab", pod, null))
            .mutate(webhook::mutate)
            .getResponse();
    assertThat(response.getAllowed()).isTrue();
    assertThat(response.getUid()).isEqualTo("7");
    return response.getPatch() == null
        ? null
        : JsonMapper.shared().readTree(Base64.getDecoder().decode(response.getPatch()));
  }

  @Test
  void gatesAndNamesAPodAndKeepsWhatItHad() {
    assertThat(
            patch(
                "CREATE",
                "'annotations': {'a': ''}, 'ownerReferences': [{'uid': 'u', 'controller': true}]",
                "'schedulerName': 'volcano', 'schedulingGates': [{'name': 'other'}]"))
        .isEqualTo(
            json(
                """
                [{'op': 'add', 'path': '/spec/schedulingGates',
                  'value': [{'name': 'other'}, {'name': 'merapi.io/gang'}]},
                 {'op': 'add', 'path': '/metadata/annotations',
                  'value': {'a': '', 'scheduling.k8s.io/group-name': 'podgroup-u',
                            'merapi.io/automatic-group': 'podgroup-u'}}]
                """));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          CREATE | 'schedulerName': 'default-scheduler'
          CREATE | 'schedulerName': 'volcano', 'nodeName': 'node'
          CREATE | 'schedulerName': 'volcano', 'schedulingGates': [{'name': 'merapi.io/gang'}]
          CREATE | 'schedulerName': 'volcano', 'containers': 3
          CREATE | 'containers': []
          UPDATE | 'schedulerName': 'volcano'
          """)
  void admitsEverythingElseUnchanged(String operation, String spec) {
    assertThat(patch(operation, "", spec)).isNull();
  }

  @Test
  void aContainerThatNamesOnlyAmountsGetsOneCard() {
    String spec =
        """
        'schedulerName': 'volcano', 'schedulingGates': [{'name': 'merapi.io/gang'}], 'containers': [
          {'resources': {'limits': {'volcano.sh/vgpu-number': '2', 'volcano.sh/vgpu-memory': '9'}}},
          {'resources': {'limits': {'volcano.sh/vgpu-number': '0', 'volcano.sh/vgpu-memory': '9'}}},
          {'resources': {'limits': {'volcano.sh/vgpu-memory': '9'}}}]
        """;

    assertThat(patch("CREATE", "", spec))
        .isEqualTo(
            json(
                """
                [{'op': 'add', 'path': '/spec/containers/2/resources/limits',
                  'value': {'volcano.sh/vgpu-memory': '9', 'volcano.sh/vgpu-number': '1'}},
                 {'op': 'add', 'path': '/spec/containers/2/resources/requests',
                  'value': {'volcano.sh/vgpu-number': '1'}}]
                """));
  }

  @Test
  void reviewWithoutARequestIsABadRequest() {
    assertThatThrownBy(() -> new Review(null).mutate(webhook::mutate))
        .isInstanceOf(BadRequestException.class);
  }
}
