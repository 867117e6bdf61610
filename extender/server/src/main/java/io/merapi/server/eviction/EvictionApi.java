package io.merapi.server.eviction;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.PodRef;
import java.util.List;
import java.util.Optional;

/** What an order needs of the cluster. Each call is one try. */
interface EvictionApi {
  /** The pod, unless it is gone, has ended or is terminating. */
  Optional<Pod> findLive(PodRef pod);

  boolean exists(GroupRef group);

  /** Asks whether the pod could be evicted, if it were the only one. */
  Optional<Refusal> rehearse(PodRef pod);

  /** Whether the budgets, as they are this moment, allow all these pods of one namespace to go. */
  Optional<Refusal> checkBudgets(List<Pod> pods);

  /** A pod that has already gone counts as evicted. */
  Optional<Refusal> evict(PodRef pod);
}
