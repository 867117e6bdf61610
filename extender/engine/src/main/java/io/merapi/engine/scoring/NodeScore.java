package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.resource.Amounts;

/** A score that sees amounts only, so like nodes score alike. */
public interface NodeScore {
  /** From -1 to 1, higher being better. */
  double of(Amounts request, Node node);
}
