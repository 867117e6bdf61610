package io.merapi.engine.protocol;

import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.PodRef;
import java.util.List;

/** One card, and what the bound pods on it were granted. A pod has an entry for each container. */
public record CardUsage(String node, CardSpec card, List<Holder> holders) {
  /** One container's share. */
  public record Holder(PodRef pod, CardShare share) {}
}
