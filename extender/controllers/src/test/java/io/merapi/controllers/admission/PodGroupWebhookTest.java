package io.merapi.controllers.admission;

import static io.merapi.controllers.admission.Manifests.json;
import static io.merapi.controllers.admission.Manifests.object;
import static io.merapi.controllers.admission.Requests.NO_PATIENCE;
import static io.merapi.controllers.admission.Requests.create;
import static io.merapi.controllers.admission.Requests.mutated;
import static io.merapi.controllers.admission.Requests.tree;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.StatusCause;
import io.merapi.api.schema.Embedded;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodGroupWebhookTest {
  private final Namespace lab =
      Embedded.read(
          json("metadata: {annotations: {scheduling.volcano.sh/queue-name: science}}"),
          Namespace.class);
  private final PodGroupWebhook webhook =
      new PodGroupWebhook(
          new SubmissionRules(tree(object("lab", ""), object("team", "parent: lab"))),
          name -> Optional.of(lab).filter(_ -> name.equals("lab")),
          NO_PATIENCE);

  @ParameterizedTest
  @CsvSource({
    "kind: PodGroup, science",
    "spec: {}, science",
    "spec: {queue: default}, science",
    "spec: {queue: own}, own"
  })
  void theNamespacesQueueReplacesDefault(String group, String queue) {
    assertThat(mutated(create(json(group)), webhook::mutate).at("/spec/queue").asString())
        .isEqualTo(queue);
  }

  @Test
  void aQueueWithChildrenTakesPodGroups() {
    assertThat(webhook.validate(create(object("train", "queue: lab"))).faults()).isEmpty();
  }

  @Test
  void aRefusalHasEveryFaultInItsMessageAndAsACause() {
    String both = "networkTopology: {highestTierAllowed: 1, highestTierName: rack}";
    var group =
        json(
            "apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: train}, spec: {queue: gone, %s, subGroupPolicy: [{}, {%s}]}"
                .formatted(both, both));

    var response = new Review(create(group)).validate(webhook::validate).getResponse();

    assertThat(response.getAllowed()).isFalse();
    assertThat(response.getStatus().getMessage())
        .startsWith(
            "spec.queue: unable to find queue: gone; spec.networkTopology: must not specify");
    var details = response.getStatus().getDetails();
    assertThat(List.of(details.getGroup(), details.getKind(), details.getName()))
        .containsExactly("scheduling.volcano.sh", "PodGroup", "train");
    assertThat(details.getCauses())
        .extracting(StatusCause::getField)
        .containsExactly(
            "spec.queue", "spec.networkTopology", "spec.subGroupPolicy[1].networkTopology");
  }

  @Test
  void aFieldOfTheWrongTypeIsNamed() {
    var response =
        new Review(create(object("train", "subGroupPolicy: 3")))
            .validate(webhook::validate)
            .getResponse();

    assertThat(response.getStatus().getMessage())
        .isEqualTo("spec.subGroupPolicy: has a value of the wrong type");
  }
}
