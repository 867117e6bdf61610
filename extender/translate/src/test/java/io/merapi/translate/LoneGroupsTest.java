package io.merapi.translate;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.SchedulerNames;
import io.merapi.api.scheduling.PodGroup;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoneGroupsTest {
  private static final String OWNED =
      "ownerReferences: [{apiVersion: x/v1, kind: Sandbox, uid: box, controller: true}]";

  /** The queue of each group that has been passed on. */
  private final Map<String, String> groups = new HashMap<>();

  private final LoneGroups lone = new LoneGroups(SchedulerNames.DEFAULT, this::note);

  @Test
  void aPodHasAGroupInItsNamespacesQueueForAsLongAsItExists() {
    Pod pod = pod("solo", "");
    lone.observe(null, pod);
    assertThat(groups).isEmpty();

    lone.observe(null, namespace("red"));
    assertThat(groups).isEqualTo(Map.of("podgroup-solo", "red"));
    lone.observe(namespace("red"), namespace("blue"));
    assertThat(groups).isEqualTo(Map.of("podgroup-solo", "blue"));

    lone.observe(pod, null);
    assertThat(groups).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "annotations: {scheduling.k8s.io/group-name: train}",
        "annotations: {scheduling.volcano.sh/group-min-member: '2'}",
        "ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, uid: set, controller: true}]"
      })
  void aPodThatComesToBeInAGangLosesIt(String metadata) {
    lone.observe(null, namespace("red"));
    lone.observe(null, pod("solo", ""));

    lone.observe(pod("solo", ""), pod("solo", metadata));

    assertThat(groups).isEmpty();
  }

  @Test
  void thePodsOfOneOwnerShareAGroupWhichGivesWayToAStoredOne() {
    lone.observe(null, namespace("red"));
    lone.observe(null, pod("first", OWNED));
    lone.observe(null, pod("second", OWNED));
    lone.observe(pod("first", OWNED), null);
    assertThat(groups).isEqualTo(Map.of("podgroup-box", "red"));

    PodGroup stored =
        read(
            "metadata: {namespace: lab, name: podgroup-box}\nspec: {queue: green}", PodGroup.class);
    lone.observe(null, stored);
    lone.observe(null, pod("third", OWNED));
    assertThat(groups).isEqualTo(Map.of("podgroup-box", "green"));

    lone.observe(stored, null);
    assertThat(groups).isEqualTo(Map.of("podgroup-box", "red"));
  }

  @Test
  void aPodThatHasEndedHasNoSayInTheQueue() {
    Pod ended = pod("z", OWNED + ", annotations: {scheduling.volcano.sh/queue-name: old}");
    ended.setStatus(new PodStatusBuilder().withPhase("Succeeded").build());
    lone.observe(null, namespace("red"));
    lone.observe(null, ended);

    lone.observe(null, pod("a", OWNED));

    assertThat(groups).isEqualTo(Map.of("podgroup-box", "red"));
  }

  private void note(HasMetadata before, HasMetadata after) {
    if (Objects.requireNonNullElse(after, before) instanceof PodGroup group) {
      String name = group.getMetadata().getName();
      assertThat(groups.remove(name) == null).as("%s is new", name).isEqualTo(before == null);
      if (after != null) {
        groups.put(name, group.getSpec().queue());
      }
    }
  }

  private static Pod pod(String name, String metadata) {
    return read(
        "metadata: {namespace: lab, name: %s, uid: %<s, %s}\nspec: {schedulerName: agent-scheduler}"
            .formatted(name, metadata),
        Pod.class);
  }

  private static Namespace namespace(String queue) {
    return read(
        "metadata: {name: lab, annotations: {scheduling.volcano.sh/queue-name: %s}}"
            .formatted(queue),
        Namespace.class);
  }

  private static <T> T read(String yaml, Class<T> type) {
    return new KubernetesSerialization().unmarshal(yaml, type);
  }
}
