package io.merapi.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodGroupNamesTest {
  @ParameterizedTest
  @CsvSource({
    "'', false, podgroup-pod, true",
    "'', true, podgroup-owner, true",
    "podgroup-owner, true, podgroup-owner, true",
    "podgroup-owner, false, podgroup-owner, false",
    "training, true, training, false"
  })
  void annotationComesBeforeControllerBeforePod(
      String annotation, boolean controlled, String group, boolean automatic) {
    Pod pod =
        new PodBuilder()
            .withNewMetadata()
            .withUid("pod")
            .addToAnnotations(Names.GROUP_NAME, annotation)
            .addNewOwnerReference()
            .withUid("owner")
            .withController(controlled)
            .endOwnerReference()
            .endMetadata()
            .build();
    assertThat(PodGroupNames.of(pod)).isEqualTo(group);
    assertThat(PodGroupNames.isAutomatic(pod)).isEqualTo(automatic);
  }
}
