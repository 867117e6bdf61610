package io.merapi.engine.placement;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.resource.Amounts;

/**
 * The policy that chooses among nodes that fit. It sees amounts only, so like nodes score alike.
 */
public interface NodeScore {
  /** From -1 to 1, higher being better. */
  double of(Amounts request, Node node);
}
