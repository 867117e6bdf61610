package io.merapi.controllers.admission;

import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Lane;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.PodGroupNames;
import io.merapi.api.SchedulerNames;
import io.merapi.api.batch.JobNames;
import io.merapi.api.scheduling.Queue;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Chooses a new pod's lane. Its queue is a guess while its PodGroup does not exist.
 *
 * @param usual for a pod that names the extender lane, where no annotation says otherwise
 * @param queueOfGroup by the namespace and the name of a PodGroup
 */
record LaneChoice(
    SchedulerNames names,
    Lane usual,
    QueueTree queues,
    Function<String, Optional<Namespace>> namespaces,
    BiFunction<String, String, Optional<String>> queueOfGroup) {

  /** The scheduler that the pod is to have, in place of this one of ours. */
  String schedulerFor(Pod pod, String namespace, String requested) {
    String direct = names.direct();
    if (direct == null) {
      return requested;
    }
    boolean namesDirect = requested.equals(direct);
    Lane wish =
        Lane.wishedBy(pod).orElseGet(() -> namesDirect ? Lane.DIRECT : usualFor(pod, namespace));
    if (wish == Lane.DIRECT && Lane.needOfKubeScheduler(pod.getSpec()).isEmpty()) {
      return direct;
    }
    return namesDirect ? names.extender().getFirst() : requested;
  }

  /** The nearest wish counts. */
  private Lane usualFor(Pod pod, String namespace) {
    Stream<Queue> lineage =
        queues.find().apply(queueOf(pod, namespace)).stream()
            .flatMap(queue -> Stream.concat(Stream.of(queue), queues.ancestorsOf(queue).stream()));
    return Stream.concat(lineage, queues.find().apply(Queue.ROOT).stream())
        .flatMap(queue -> Lane.wishedBy(queue).stream())
        .findFirst()
        .orElse(usual);
  }

  private String queueOf(Pod pod, String namespace) {
    return Metadata.annotation(pod, Names.GROUP_NAME)
        .or(() -> Metadata.controller(pod).map(owner -> PodGroupNames.forOwner(owner.getUid())))
        .flatMap(group -> queueOfGroup.apply(namespace, group))
        .or(() -> Metadata.annotation(pod, JobNames.QUEUE_NAME))
        .or(() -> Metadata.annotation(pod, Names.QUEUE_NAME))
        .or(() ->
            namespaces.apply(namespace).flatMap(it -> Metadata.annotation(it, Names.QUEUE_NAME)))
        .orElse(Queue.DEFAULT);
  }
}
