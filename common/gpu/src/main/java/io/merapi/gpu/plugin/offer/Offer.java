package io.merapi.gpu.plugin.offer;

import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.CardLinks;
import io.merapi.api.vgpu.Share;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuRequest;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.gpu.grant.Grant;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.inventory.Inventory;
import io.merapi.gpu.node.NodeSurvey;
import io.merapi.gpu.plugin.settings.Settings;
import io.merapi.kubelet.Device;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a survey means for the Node object and for the kubelet's list of devices. */
public final class Offer {
  public static final String DEVICE_PREFIX = "share-";

  private final Survey survey;
  private final Settings settings;
  private final Set<String> inUse;
  private final Inventory listed;

  public Offer(Survey survey) {
    this.survey = survey;
    settings = survey.settings();
    inUse = survey.shares().map(Share::card).collect(Collectors.toSet());
    // A card with grants stays listed, so that the extender goes on counting them.
    listed =
        survey
            .base()
            .gpus()
            .inventory()
            .only(card ->
                survey.configuration().known()
                    && (!survey.base().excluded().containsKey(card.uuid())
                        || inUse.contains(card.uuid())));
  }

  /** Of our annotations, those that the node should have. */
  public Map<String, String> annotations() {
    Map<String, String> annotations = new TreeMap<>(survey.base().annotations());
    annotations.putAll(survey.ownAnnotations());
    annotations.put(VgpuNames.REGISTER, Card.format(cards()));
    annotations.put(VgpuNames.LINKS, CardLinks.format(links()));

    annotations.values().removeIf(String::isEmpty);
    return annotations;
  }

  /**
   * Memory and cores, where there are any. They never fall below what the pods ask for, or the
   * kubelet would fail those pods when it next starts.
   */
  public Map<String, Long> capacity() {
    VgpuResources names = settings.units().names();
    List<Card> cards = cards();
    Map<String, Long> capacity = new TreeMap<>();
    capacity.put(
        names.memory(),
        Math.max(cards.stream().mapToLong(Card::memory).sum(), asked(VgpuRequest::memory)));
    capacity.put(
        names.cores(), Math.max((long) cards.size() * settings.cores(), asked(VgpuRequest::cores)));
    capacity.values().removeIf(amount -> amount == 0);
    return capacity;
  }

  /**
   * The kubelet picks devices without knowing the grant, so a device stands for a share of any
   * card. As many are healthy as the offered cards have shares, and as pods have on the others.
   *
   * @param held stay healthy, or a kubelet that restarts would fail the pods that have them
   */
  public List<Device> devices(Set<String> held) {
    List<Card> cards = cards();
    long offered = cards.stream().filter(Card::healthy).count() * settings.shares();
    long elsewhere = survey.shares().filter(share -> !survey.base().offers(share.card())).count();
    long healthy = Math.max(offered + elsewhere, Math.max(survey.shares().count(), held.size()));
    long total = Math.max(healthy, (long) cards.size() * settings.shares());
    SortedMap<String, Device> devices = new TreeMap<>();
    held.forEach(id -> devices.put(id, new Device(id, true)));
    for (int number = 0; devices.size() < total; number++) {
      String id = DEVICE_PREFIX + number;
      devices.putIfAbsent(id, new Device(id, devices.size() < healthy));
    }
    return List.copyOf(devices.values());
  }

  private List<Card> cards() {
    Stream<Card> seen =
        listed.cards().stream()
            .map(card ->
                new Card(
                    card.uuid(),
                    settings.shares(),
                    settings.units().memoryOf(card),
                    "NVIDIA-" + card.model(),
                    survey.base().offers(card.uuid()),
                    survey.cardMode()));
    return Stream.concat(seen, unseen().stream()).toList();
  }

  /**
   * Started without a driver, or with a card lost, it knows running pods' cards only from the node.
   */
  private List<Card> unseen() {
    Set<String> seen = listed.cards().stream().map(Gpu::uuid).collect(Collectors.toSet());
    return NodeSurvey.published(survey.node()).stream()
        .filter(card ->
            seen.isEmpty()
                ? !inUse.isEmpty()
                : inUse.contains(card.uuid()) && !seen.contains(card.uuid()))
        .map(card ->
            new Card(card.uuid(), card.shares(), card.memory(), card.type(), false, card.mode()))
        .toList();
  }

  /** The table must have a row for each card, so those that are unseen get the worst link. */
  private List<List<Integer>> links() {
    int known = listed.cards().size();
    int all = known == 0 ? 0 : cards().size();
    return IntStream.range(0, all)
        .mapToObj(from ->
            IntStream.range(0, all)
                .mapToObj(to ->
                    from < known && to < known
                        ? listed.links().get(from).get(to)
                        : CardLinks.SYSTEM)
                .toList())
        .toList();
  }

  private long asked(ToLongFunction<VgpuRequest> amount) {
    return survey.grants().stream().map(Grant::request).mapToLong(amount).sum();
  }
}
