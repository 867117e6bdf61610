package io.merapi.gpu.node;

import java.util.Optional;

/** What one daemon does with the cards, once they are its own. */
public interface Role {
  /**
   * Looks at the node and tells the kubelet, whenever the daemon is woken and once in each period.
   * It does not call the API server, so that an outage there never keeps a failed card on offer.
   */
  void survey();

  /** Tells the API server, on another thread, after each survey and once in each period. */
  void report();

  /** Why the kubelet does not use this daemon now, if so. */
  Optional<String> kubeletTrouble();

  /** In Prometheus's text format. Empty before the first survey. */
  Optional<String> metrics();
}
