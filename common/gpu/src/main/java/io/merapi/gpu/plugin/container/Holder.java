package io.merapi.gpu.plugin.container;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.merapi.api.vgpu.Cut;
import io.merapi.gpu.limiter.Limit;
import java.util.List;
import java.util.Map;

/**
 * The container that an allocation was found to be for, and its checked grant.
 *
 * @param cuts its MIG instances, by the card's UUID
 * @param optsOut whether it sets {@code CUDA_DISABLE_CONTROL}
 */
public record Holder(
    String namespace,
    String pod,
    String podUid,
    String container,
    List<Limit> limits,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Cut> cuts,
    boolean optsOut) {
  @Override
  public String toString() {
    return "container " + container + " of pod " + namespace + "/" + pod;
  }
}
