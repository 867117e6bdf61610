package io.merapi.controllers.admission;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.Lane;
import io.merapi.api.Names;
import io.merapi.api.SchedulerNames;
import io.merapi.api.scheduling.Queue;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaneChoiceTest {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  /** The namespace "quick" and the PodGroup "quick" are in the queue "team", under "fast". */
  static LaneChoice among(Lane usual) {
    List<Queue> queues =
        Stream.of(
                "metadata: {name: fast, annotations: {merapi.io/lane: direct}}",
                "metadata: {name: team}\nspec: {parent: fast}",
                "metadata: {name: careful, annotations: {merapi.io/lane: extender}}\nspec: {parent: fast}")
            .map(text -> YAML.unmarshal(text, Queue.class))
            .toList();
    var quick =
        new NamespaceBuilder()
            .withNewMetadata()
            .addToAnnotations(Names.QUEUE_NAME, "team")
            .endMetadata()
            .build();
    return new LaneChoice(
        SchedulerNames.DEFAULT,
        usual,
        new QueueTree(
            name ->
                queues.stream()
                    .filter(queue -> queue.getMetadata().getName().equals(name))
                    .findFirst(),
            () -> queues),
        name -> Optional.of(quick).filter(_ -> name.equals("quick")),
        (_, group) -> Optional.of("team").filter(_ -> group.equals("quick")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          EXTENDER | volcano         | lab   | {}                                          | {}                                               | volcano
          DIRECT   | volcano         | lab   | {}                                          | {}                                               | agent-scheduler
          EXTENDER | volcano         | quick | {}                                          | {}                                               | agent-scheduler
          EXTENDER | volcano         | lab   | {scheduling.k8s.io/group-name: quick}       | {}                                               | agent-scheduler
          EXTENDER | volcano         | lab   | {volcano.sh/queue-name: fast}               | {}                                               | agent-scheduler
          DIRECT   | volcano         | quick | {scheduling.volcano.sh/queue-name: careful} | {}                                               | volcano
          DIRECT   | volcano         | quick | {merapi.io/lane: extender}                  | {}                                               | volcano
          DIRECT   | volcano         | lab   | {}                                          | {resourceClaims: [{name: a}]}                    | volcano
          EXTENDER | agent-scheduler | lab   | {scheduling.volcano.sh/queue-name: careful} | {volumes: [{name: a, hostPath: {path: /a}}]}     | agent-scheduler
          EXTENDER | agent-scheduler | lab   | {}                                          | {volumes: [{name: a, ephemeral: {}}]}            | volcano
          EXTENDER | agent-scheduler | lab   | {}                                          | {volumes: [{name: a, aKindOfTomorrow: {}}]}      | volcano
          """)
  void theNearestWishCountsIfThePodAllowsIt(
      Lane usual,
      String requested,
      String namespace,
      String annotations,
      String spec,
      String chosen) {
    Pod pod =
        YAML.unmarshal(
            "metadata: {annotations: %s}\nspec: %s".formatted(annotations, spec), Pod.class);

    assertThat(among(usual).schedulerFor(pod, namespace, requested)).isEqualTo(chosen);
  }
}
