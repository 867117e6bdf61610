package io.merapi.server.eviction;

import io.merapi.engine.spec.PodRef;

/** Why a pod has not been evicted. */
record Refusal(PodRef pod, Kind kind, String message) {
  enum Kind {
    /** The API server, or an extender, has said no. */
    FIRM,
    /** It is busy or did not answer, so asking again may help. */
    PASSING,
    /** We no longer want to. */
    CALLED_OFF
  }
}
