package io.merapi.engine.state;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Gangs;
import io.merapi.engine.placement.Placer;
import io.merapi.engine.queue.Queues;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.share.Shares;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.time.Timers;
import io.merapi.engine.topology.Topology;
import java.util.function.Supplier;

/** What the engine knows of the cluster, for the parts that decide. */
public record State(
    Cluster cluster,
    Topology topology,
    Queues queues,
    Gangs gangs,
    Shares shares,
    Placer placer,
    Timers timers,
    Supplier<Policy> policies) {

  public Policy policy() {
    return policies.get();
  }

  public long now() {
    return timers.now();
  }

  /** Does {@link Gang#askMore}, and has the shares follow at once. */
  public void askMore(Gang gang, Amounts amounts, int sign) {
    if (!amounts.isEmpty()) {
      gang.askMore(amounts, sign);
      shares.reconsider();
    }
  }
}
