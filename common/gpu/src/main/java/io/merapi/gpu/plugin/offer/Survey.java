package io.merapi.gpu.plugin.offer;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.Share;
import io.merapi.gpu.grant.Grant;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.node.Need;
import io.merapi.gpu.node.NodeSurvey;
import io.merapi.gpu.plugin.settings.LiveSettings;
import io.merapi.gpu.plugin.settings.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The node at one moment, as a device plugin sees it.
 *
 * @param cardMode how the register says that the cards are divided
 * @param ownAnnotations those that only one of the plugins writes
 */
public record Survey(
    NodeSurvey base,
    LiveSettings.Verdict configuration,
    List<Grant> grants,
    String cardMode,
    Map<String, String> ownAnnotations) {
  public Node node() {
    return base.node();
  }

  public Settings settings() {
    return configuration.settings();
  }

  public List<Gpu> cards() {
    return base.cards();
  }

  /** Whether the kubelet still counts memory and cores as the devices of Volcano's plugin. */
  public boolean awaitsHandover() {
    return base.problems().containsKey(Need.HANDOVER);
  }

  public Stream<Share> shares() {
    return grants.stream().flatMap(grant -> grant.shares().stream());
  }

  /** The UUIDs of the cards that each pod was granted. */
  public Map<Pod, Set<String>> cardsOfPods() {
    Map<Pod, Set<String>> cards = new LinkedHashMap<>();
    for (Grant grant : grants) {
      Set<String> own = cards.computeIfAbsent(grant.pod(), _ -> new TreeSet<>());
      grant.shares().forEach(share -> own.add(share.card()));
    }
    return cards;
  }

  /** The grants that the other device plugin served, before the node changed its mode. */
  public Stream<Grant> inherited() {
    boolean mig = cardMode.equals(Card.MIG_MODE);
    return grants.stream()
        .filter(grant -> grant.shares().stream().allMatch(share -> (share.cut() != null) != mig));
  }
}
