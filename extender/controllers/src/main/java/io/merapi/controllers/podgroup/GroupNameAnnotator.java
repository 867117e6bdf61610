package io.merapi.controllers.podgroup;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.WorkQueue;
import java.util.function.Predicate;

/** Writes the group's name on the pods that the webhook could not name. */
public final class GroupNameAnnotator implements AutoCloseable {
  // Few, because nothing waits for these writes and binds should not have to.
  private static final int WORKERS = 2;

  private final KubernetesClient client;
  private final Watch<Pod> pods;
  private final Predicate<Pod> ours;
  private final WorkQueue<String> work;

  public GroupNameAnnotator(KubernetesClient client, Watches watches, Predicate<Pod> ours) {
    this.client = client;
    this.ours = ours;
    pods = watches.of(Pod.class);
    work =
        new WorkQueue<>(
            "group-names", key -> pods.get(key).filter(this::needsName).ifPresent(this::annotate));
    pods.listen((_, pod) -> {
      if (pod != null && needsName(pod)) {
        work.add(Watch.key(pod));
      }
    });
  }

  public void start() {
    work.start(WORKERS);
  }

  @Override
  public void close() {
    work.close();
  }

  private boolean needsName(Pod pod) {
    return ours.test(pod)
        && Stage.of(pod).isLive()
        && !GroupNameAnnotations.missingFrom(pod).isEmpty();
  }

  private void annotate(Pod pod) {
    try {
      // An operator may be naming a group at this very moment, and its choice must win.
      MergePatch.of(pod)
          .set(GroupNameAnnotations.missingFrom(pod), "metadata", "annotations")
          .ifUnchanged()
          .apply(client);
    } catch (KubernetesClientException failure) {
      if (!Failures.isGone(failure)) {
        throw failure;
      }
    }
  }
}
