package io.merapi.controllers.admission;

import static io.merapi.controllers.admission.Manifests.json;
import static io.merapi.controllers.admission.Manifests.lines;
import static io.merapi.controllers.admission.Requests.mutated;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.Lane;
import io.merapi.api.vgpu.VgpuResources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ResourceGroupTest {
  private static final String CONFIGURATION =
      """
      resourceGroups:
      - resourceGroup: management
        object: {key: namespace, value: [office]}
        schedulerName: default-scheduler
        labels: &quiet {quiet: true}
        tolerations: [{key: quiet, operator: Exists, effect: NoExecute, tolerationseconds: 5}]
        affinity: '{"nodeAffinity": {}}'
      - object: {key: annotation, value: ["team: red", "team: blue"]}
        labels: *quiet
      - resourceGroup: gpu
        schedulerName: volcano
      """;

  private static JsonNode spec(
      String configuration, String namespace, String annotations, String spec) {
    AdmissionConfiguration parsed = AdmissionConfiguration.parse(configuration);
    assertThat(parsed.findings().faults()).isEmpty();
    assertThat(parsed.findings().warnings()).isEmpty();
    JsonNode pod =
        json("kind: Pod, metadata: {annotations: {%s}}, spec: {%s}".formatted(annotations, spec));
    PodWebhook webhook =
        new PodWebhook(LaneChoiceTest.among(Lane.EXTENDER), VgpuResources.DEFAULT, parsed::groups);
    return mutated(new Request("7", "CREATE", namespace, pod, null), webhook::mutate).path("spec");
  }

  @Test
  void theFirstGroupThatMatchesAddsItsSettingsAndMayTakeThePodFromUs() {
    String own =
        "schedulerName: volcano, nodeSelector: {a: b, quiet: 'no'}, tolerations: [{key: own}]";

    assertThat(spec(CONFIGURATION, "office", "volcano.sh/resource-group: gpu", own))
        .isEqualTo(
            json(
                """
                schedulerName: default-scheduler, nodeSelector: {a: b, quiet: 'true'}, affinity: {nodeAffinity: {}},
                tolerations: [{key: own}, {key: quiet, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]
                """));
  }

  @Test
  void aPodsOwnAffinityStays() {
    assertThat(spec(CONFIGURATION, "office", "", "affinity: {podAffinity: {}}").path("affinity"))
        .isEqualTo(json("podAffinity: {}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          team: blue | ~~ | nodeSelector: {quiet: 'true'}
          team: green | ~~ | ~~
          team: blue | nodeName: host | nodeName: host
          volcano.sh/resource-group: gpu | ~~ | schedulerName: volcano, schedulingGates: [{name: merapi.io/gang}]
          """)
  void annotationsChooseAGroup(String annotations, String before, String after) {
    assertThat(spec(CONFIGURATION, "lab", annotations, before)).isEqualTo(json(after));
  }

  @Test
  void aFileFromWindowsReadsTheSame() {
    assertThat(spec("\uFEFF" + CONFIGURATION.replace("\n", "\r\n"), "office", "", ""))
        .isEqualTo(spec(CONFIGURATION, "office", "", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "# resourceGroups:\n", "resourceGroups:", "resourceGroups: []"})
  void aConfigurationMayBeEmpty(String text) {
    assertThat(spec(text, "office", "", "")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          resourceGroups: [ | the text: is not YAML
          &loop [*loop] | the text:
          [] | the text: must be a map
          resourceGroups: {} | resourceGroups: must be a list
          resourceGroups: [{schedulerName: a}] | resourceGroups[0]: matches no pod
          resourceGroups: [{object: {key: label, value: ['a: b']}}] | resourceGroups[0].object.key: "label" must be one of namespace, annotation
          resourceGroups: [{resourceGroup: a, object: {value: [a=b]}}] | resourceGroups[0].object.value[0]: must be of the form "KEY: VALUE"
          resourceGroups: [{resourceGroup: a, labels: {a: b c}}] | resourceGroups[0].labels[a]: "b c" must be
          resourceGroups: [{resourceGroup: a, affinity: '{"nodeAffinity": 3}'}] | resourceGroups[0].affinity.nodeAffinity: must be a map
          resourceGroups: [{resourceGroup: a, tolerations: [{key: a, effect: Never}]}] | resourceGroups[0].tolerations[0].effect: "Never" must be one of
          """)
  void aBrokenConfigurationNamesThePlace(String text, String fault) {
    assertThat(lines(AdmissionConfiguration.parse(text).findings().faults()))
        .singleElement()
        .asString()
        .startsWith(fault);
  }

  @Test
  void aMisspeltKeyIsReported() {
    assertThat(
            lines(
                AdmissionConfiguration.parse("resourceGroups: [{resourceGroup: a, label: {}}]")
                    .findings()
                    .warnings()))
        .containsExactly("resourceGroups[0].label: unknown field; did you mean labels?");
  }
}
