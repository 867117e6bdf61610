package io.merapi.controllers.job;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.batch.JobNames;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Facilities;
import io.merapi.kube.Failures;
import io.merapi.kube.Watch;
import io.merapi.kube.WorkQueue;
import java.util.function.Predicate;

/** Takes our finalizer from the pods that no job is waiting to hear of. */
public final class Strays implements Controller {
  private static final int WORKERS = 16;

  private final KubernetesClient client;
  private final Watch<Pod> pods;
  private final Predicate<Pod> isStray;
  private final WorkQueue<String> work = new WorkQueue<>("stray-pods", this::release);

  Strays(Facilities facilities, Predicate<Pod> isStray) {
    this.isStray = isStray;
    client = facilities.client();
    pods = facilities.watches().of(Pod.class);
    pods.listen((_, pod) -> {
      if (pod != null && pod.hasFinalizer(JobNames.TRACKING)) {
        work.add(Watch.key(pod));
      }
    });
  }

  /** For when Jobs are no longer ours to run: their pods must still be deletable. */
  public static Controller ofAllJobs(Facilities facilities) {
    return new Strays(facilities, _ -> true);
  }

  void review(String podKey) {
    work.add(podKey);
  }

  @Override
  public void start() {
    work.start(WORKERS);
  }

  @Override
  public void close() {
    work.close();
  }

  private void release(String key) {
    try {
      pods.get(key)
          .filter(pod -> pod.hasFinalizer(JobNames.TRACKING))
          .filter(isStray)
          .ifPresent(pod -> PodWriter.release(client, pod));
    } catch (KubernetesClientException failure) {
      if (!Failures.isGone(failure)) {
        throw failure;
      }
    }
  }
}
