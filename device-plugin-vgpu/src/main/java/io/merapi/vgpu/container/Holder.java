package io.merapi.vgpu.container;

import java.util.List;

/**
 * The container that an allocation was found to be for, and its checked grant.
 *
 * @param optsOut whether it sets {@code CUDA_DISABLE_CONTROL}
 */
record Holder(
    String namespace,
    String pod,
    String podUid,
    String container,
    List<Limit> limits,
    boolean optsOut) {
  @Override
  public String toString() {
    return "container " + container + " of pod " + namespace + "/" + pod;
  }
}
