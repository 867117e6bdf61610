package io.merapi.api.colocation;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import java.util.Optional;
import java.util.stream.Stream;

/** How much a pod minds delay. A pod with no level is a service. */
public enum QosLevel {
  /** Latency-critical. */
  LC,
  /** Highly latency-sensitive. */
  HLS,
  /** Latency-sensitive. */
  LS,
  /** Batch work, which gives way to all others. */
  BE;

  public static Optional<QosLevel> of(Pod pod) {
    return Metadata.annotation(pod, ColocationNames.QOS_LEVEL)
        .flatMap(text -> Stream.of(values()).filter(level -> level.name().equals(text)).findAny());
  }

  public static boolean isBatch(Pod pod) {
    return BE.name().equals(Metadata.annotations(pod).get(ColocationNames.QOS_LEVEL));
  }

  public static Optional<String> faultIn(Pod pod) {
    return Metadata.annotation(pod, ColocationNames.QOS_LEVEL)
        .filter(_ -> of(pod).isEmpty())
        .map(_ ->
            "%s is not LC, HLS, LS or BE, so the pod counts as a service"
                .formatted(ColocationNames.QOS_LEVEL));
  }
}
