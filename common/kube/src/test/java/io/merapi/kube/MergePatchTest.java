package io.merapi.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class MergePatchTest {
  private final Pod pod =
      new PodBuilder()
          .withNewMetadata()
          .withUid("u")
          .withResourceVersion("7")
          .endMetadata()
          .build();

  private static void assertBody(MergePatch<?> patch, String expected) {
    assertThat(JsonMapper.shared().readTree(patch.toJson()))
        .isEqualTo(JsonMapper.shared().readTree(expected));
  }

  @Test
  void setsAndRemovesFieldsUnderPreconditions() {
    assertBody(
        MergePatch.of(pod)
            .set("x", "metadata", "annotations", "a/b")
            .set(null, "spec", "gone")
            .ifUnchanged(),
        """
        {"metadata": {"uid": "u", "resourceVersion": "7", "annotations": {"a/b": "x"}},
         "spec": {"gone": null}}
        """);
  }

  @Test
  void changeSendsOnlyTheDifference() {
    Object before = Map.of("same", 1, "gone", 2, "inner", Map.of("gone", 3));
    Object after = Map.of("same", 1, "inner", Map.of("new", List.of(4)));
    assertBody(
        MergePatch.of(pod).change(before, after, "spec"),
        """
        {"metadata": {"uid": "u"}, "spec": {"gone": null, "inner": {"gone": null, "new": [4]}}}
        """);
    assertThat(MergePatch.of(pod).change(before, before, "spec").isEmpty()).isTrue();
  }
}
