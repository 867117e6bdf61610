package io.merapi.server;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.SchedulerNames;
import io.merapi.engine.spec.PodRef;
import io.merapi.kube.Watch;
import io.merapi.translate.Pods;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The pods that we plan, as the watch last saw them. */
final class OurPods {
  private final Watch<Pod> watch;
  private final SchedulerNames schedulerNames;

  OurPods(Watch<Pod> watch, SchedulerNames schedulerNames) {
    this.watch = watch;
    this.schedulerNames = schedulerNames;
  }

  static boolean needsNode(Pod pod) {
    return Pods.nodeOf(pod) == null && pod.getMetadata().getDeletionTimestamp() == null;
  }

  boolean includes(Pod pod) {
    return schedulerNames.includes(pod);
  }

  boolean isDirect(Pod pod) {
    return schedulerNames.isDirect(pod);
  }

  /** This very pod, whoever schedules it, and never another of its name. */
  Optional<Pod> find(PodRef ref) {
    return watch
        .get(ref.namespace(), ref.name())
        .filter(pod -> ref.uid().equals(pod.getMetadata().getUid()));
  }

  List<Pod> list() {
    return watch.list().stream().filter(this::includes).toList();
  }

  /** Hears of our pods as they appear or change, and of those that are gone. */
  void listen(Consumer<Pod> onChange, Consumer<PodRef> onRemoval) {
    watch.listen((before, after) -> {
      if (after != null && includes(after)) {
        onChange.accept(after);
      } else if (after == null && before != null && includes(before)) {
        onRemoval.accept(Pods.refOf(before));
      }
    });
  }
}
