package io.merapi.mig;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.merapi.api.vgpu.Cut;
import io.merapi.api.vgpu.Share;
import io.merapi.gpu.grant.Grant;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.mig.Order;
import io.merapi.gpu.node.Owners;
import io.merapi.gpu.plugin.container.Holder;
import io.merapi.gpu.plugin.offer.Survey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * One instance that a container was granted.
 *
 * @param cut its profile and place
 */
record Demand(Grant grant, String card, Cut cut) {
  /** Those of the pods that have not ended. */
  static List<Demand> on(Gpu card, Survey survey) {
    List<Demand> demands = new ArrayList<>();
    for (Grant grant : survey.grants()) {
      for (Share share : grant.shares()) {
        Cut cut = share.cut();
        if (cut != null && share.card().equals(card.uuid())) {
          demands.add(new Demand(grant, card.uuid(), cut));
        }
      }
    }
    return demands;
  }

  static Set<String> podsOn(Gpu card, Survey survey) {
    return on(card, survey).stream().map(Demand::podUid).collect(Collectors.toSet());
  }

  /** By the card's UUID. */
  static Map<String, Order> ordersOf(Holder holder) {
    Map<String, Order> orders = new TreeMap<>();
    String owner = Owners.container(holder.podUid(), holder.container());
    holder
        .cuts()
        .forEach(
            (card, cut) -> orders.put(card, new Order(owner, card, cut.profile(), cut.start())));
    return orders;
  }

  String podUid() {
    return grant.pod().getMetadata().getUid();
  }

  Order order() {
    return new Order(
        Owners.container(podUid(), grant.container()), card, cut.profile(), cut.start());
  }

  boolean hasStarted() {
    return grant.status().map(ContainerStatus::getContainerID).isPresent();
  }

  /** False while its container runs, or has finished. One that is to restart waits again. */
  boolean isAwaited() {
    return grant
        .status()
        .map(ContainerStatus::getState)
        .filter(state -> state.getRunning() != null || state.getTerminated() != null)
        .isEmpty();
  }
}
