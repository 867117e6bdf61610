package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.device.CardRoom;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.CardRule;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.NodeRule;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One kind of request for GPUs.
 *
 * @param gpuResource the position of the whole GPUs that it asks for, or -1
 * @param ask what its first container asks of shared cards, or null
 */
record Appetite(
    Amounts request,
    int gpuResource,
    CardWish.@Nullable Ask ask,
    CardRule cardRule,
    NodeRule nodeRule) {
  /** Null if the pod needs no GPU. */
  static @Nullable Appetite of(Pod pod, ResourceIndex resources) {
    Amounts request = pod.request();
    int gpuResource = request.size() - 1;
    while (gpuResource >= 0 && !(resources.isGpu(gpuResource) && request.get(gpuResource) > 0)) {
      gpuResource--;
    }
    CardWish.Ask ask = askOf(pod);
    return gpuResource < 0 && ask == null
        ? null
        : new Appetite(
            request, gpuResource, ask, pod.cardWish().rule(), pod.shape().spec().nodeRule());
  }

  /** In GPUs. A share is measured against the first card that there is. */
  double size(Collection<Node> nodes) {
    if (ask == null) {
      return (double) request.get(gpuResource);
    }
    return ask.cards()
        * nodes.stream()
            .flatMap(node -> node.cards().spec().cards().stream())
            .findFirst()
            .map(card -> CardRoom.partOf(card, ask.memoryOn(card), ask.cores()))
            .orElse(1.0);
  }

  /** Of a pod that was bound before this process started, only the grant is known. */
  private static CardWish.@Nullable Ask askOf(Pod pod) {
    if (!pod.cardWish().isEmpty()) {
      return pod.cardWish().asks().getFirst();
    }
    List<CardShare> shares =
        pod.grant().isEmpty() ? List.of() : pod.grant().containers().getFirst();
    return shares.isEmpty()
        ? null
        : new CardWish.Ask(shares.size(), shares.getFirst().memory(), 0, shares.getFirst().cores());
  }
}
