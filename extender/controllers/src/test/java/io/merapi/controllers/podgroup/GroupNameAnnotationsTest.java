package io.merapi.controllers.podgroup;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Names;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupNameAnnotationsTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # case           | named | our mark | controller | name at creation | name patched later
          unnamed          | ''             | ''             | true  | podgroup-owner | podgroup-owner
          bare             | ''             | ''             | false | ''             | podgroup-pod
          already named    | podgroup-owner | podgroup-owner | true  | podgroup-owner |
          user's group     | training       | ''             | true  | training       |
          renamed by user  | training       | podgroup-owner | true  | training       |
          copied, adopted  | podgroup-old   | podgroup-old   | true  | podgroup-owner | podgroup-owner
          copied, orphaned | podgroup-old   | podgroup-old   | false |                |
          """)
  void onlyOurOwnChoiceIsEverRevised(
      String name,
      String named,
      String mark,
      boolean controlled,
      String atCreation,
      String patched) {
    Pod pod =
        Fixtures.pod(
            "pod", Stage.WAITING, Map.of(Names.GROUP_NAME, named, Names.AUTOMATIC_GROUP, mark));
    if (!controlled) {
      pod.getMetadata().setOwnerReferences(List.of());
    }
    assertThat(GroupNameAnnotations.forNewPod(pod).get(Names.GROUP_NAME)).isEqualTo(atCreation);
    assertThat(GroupNameAnnotations.missingFrom(pod).get(Names.GROUP_NAME)).isEqualTo(patched);
  }
}
