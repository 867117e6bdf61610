package io.merapi.server;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.PodRef;
import io.merapi.server.claim.ClaimKeeper;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The pods of a real cluster, for the verbs. */
record LivePodAccess(KubernetesClient client, OurPods pods, Binder binder, ClaimKeeper claims)
    implements Verbs.PodAccess {
  @Override
  public boolean isOurs(Pod pod) {
    return pods.includes(pod);
  }

  /** kube-scheduler's watch may be ahead of ours. */
  @Override
  public @Nullable Pod lookUp(PodRef pod) {
    return pods.find(pod)
        .orElseGet(() -> client.pods().inNamespace(pod.namespace()).withName(pod.name()).get());
  }

  @Override
  public boolean awaitsDevices(Pod pod) {
    return claims.awaitsDevices(pod);
  }

  @Override
  public Optional<String> withItsClaims(Pod pod, Supplier<Optional<String>> bind) {
    return claims.whileHeld(pod, bind);
  }

  @Override
  public Optional<String> bind(PodRef pod, String node) {
    return binder.bind(new Decision.Placement(pod, node, Grant.NONE, Set.of()));
  }
}
