package io.merapi.gpu.health;

import io.merapi.gpu.inventory.Inventory;
import java.util.Map;
import java.util.Optional;

/**
 * What is known of a node's cards.
 *
 * @param problem why no card can be used, in words: the driver is absent, lost, hung or let go
 * @param inventory as last read, so that it outlasts a problem; a lost card stays in it
 * @param faults by UUID, in words. They outlast a problem too. Publish each as it is, because it
 *     holds what a restarted daemon needs to recognise the card's reset.
 */
public record GpuState(Optional<String> problem, Inventory inventory, Map<String, String> faults) {
  public boolean healthy(String uuid) {
    return problem.isEmpty() && !faults.containsKey(uuid);
  }
}
