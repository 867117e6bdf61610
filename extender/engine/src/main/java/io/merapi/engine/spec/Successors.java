package io.merapi.engine.spec;

import org.jspecify.annotations.Nullable;

/** Knows what would take a running pod's place. The engine is not told a bound pod's rules. */
@FunctionalInterface
public interface Successors {
  /** The waiting pod that its controller would make, or null if it must not be restarted. */
  @Nullable PodSpec of(PodRef running);
}
