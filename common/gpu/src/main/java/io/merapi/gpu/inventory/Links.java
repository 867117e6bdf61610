package io.merapi.gpu.inventory;

import io.merapi.api.vgpu.CardLinks;
import io.merapi.nvml.Ancestor;
import io.merapi.nvml.Device;
import io.merapi.nvml.NvmlException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How well each two cards are joined, as last read. */
final class Links {
  private static final Logger LOG = LoggerFactory.getLogger(Links.class);

  private record End(Gpu card, Device device, Device.NvLinks nvLinks) {}

  private final Map<Set<String>, Integer> byPair = new HashMap<>();

  /** A pair that cannot be read keeps the value that it had. */
  void read(Map<Gpu, Device> cards) {
    List<End> earlier = new ArrayList<>();
    cards.forEach((card, device) -> {
      try {
        End end = new End(card, device, device.nvLinks());
        for (End other : earlier) {
          byPair.put(pair(card, other.card), between(end, other));
        }
        earlier.add(end);
      } catch (NvmlException e) {
        LOG.debug("The links of card {} are not known: {}", card.uuid(), e.getMessage());
      }
    });
  }

  List<List<Integer>> table(List<Gpu> cards) {
    return cards.stream()
        .map(from ->
            cards.stream()
                .map(to -> byPair.getOrDefault(pair(from, to), CardLinks.SYSTEM))
                .toList())
        .toList();
  }

  private static Set<String> pair(Gpu first, Gpu second) {
    return Set.copyOf(List.of(first.uuid(), second.uuid()));
  }

  private static int between(End first, End second) throws NvmlException {
    int nvLinks =
        Collections.frequency(first.nvLinks.peers(), second.card.busId())
            + Math.min(first.nvLinks.toSwitches(), second.nvLinks.toSwitches());
    if (nvLinks > 0) {
      return CardLinks.nvLinks(nvLinks);
    }
    return switch (first.device.commonAncestor(second.device).orElse(Ancestor.SYSTEM)) {
      case INTERNAL -> CardLinks.BOARD;
      case SINGLE -> CardLinks.ONE_SWITCH;
      case MULTIPLE -> CardLinks.SEVERAL_SWITCHES;
      case HOSTBRIDGE -> CardLinks.HOST_BRIDGE;
      case NODE -> CardLinks.NUMA_NODE;
      case SYSTEM -> CardLinks.SYSTEM;
    };
  }
}
