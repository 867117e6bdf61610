package io.merapi.engine.cluster;

import io.merapi.engine.claim.DeviceLedger;
import io.merapi.engine.claim.Devices;
import io.merapi.engine.device.CardSearch;
import io.merapi.engine.device.Cards;
import io.merapi.engine.numa.NumaNodes;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.NodeCards;
import io.merapi.engine.spec.NodeDevices;
import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.spec.NodeSpec;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A node and what is on it. It outlives its Node object for as long as pods are bound to it. */
public final class Node {
  public static final Comparator<Node> BY_NAME = Comparator.comparing(Node::name);

  private final String name;
  private final int slot;
  private final Tally used = new Tally();
  private final Set<Pod> pods = new LinkedHashSet<>();
  private final Cards cards = new Cards();
  private final Heat heat = new Heat(this);
  private final Devices devices;
  private final NumaNodes numa = new NumaNodes(() -> pods.stream().map(Pod::spec).toList());
  private @Nullable NodeSpec spec;
  private Amounts allocatable = Amounts.NONE;
  private Amounts kept = Amounts.NONE;
  private List<Tally> freeTotals = List.of();
  private long stamp;
  private long specStamp;

  Node(String name, int slot, DeviceLedger ledger) {
    this.name = name;
    this.slot = slot;
    this.devices = new Devices(ledger);
  }

  public String name() {
    return name;
  }

  /** A small number that no other present node has, for bit sets. */
  public int slot() {
    return slot;
  }

  /** Null while the Node object does not exist. */
  public @Nullable NodeSpec spec() {
    return spec;
  }

  /** Changes whenever its object does. */
  public long specStamp() {
    return specStamp;
  }

  /** Changes whenever a pod comes or goes, even in a trial. */
  public long stamp() {
    return stamp;
  }

  public @Nullable String label(String key) {
    return spec == null ? null : spec.labels().get(key);
  }

  public @Nullable String group() {
    return label(NodeGroups.LABEL);
  }

  public Amounts allocatable() {
    return allocatable;
  }

  public Tally used() {
    return used;
  }

  public Cards cards() {
    return cards;
  }

  public Heat heat() {
    return heat;
  }

  public Devices devices() {
    return devices;
  }

  public NumaNodes numa() {
    return numa;
  }

  /** Asks which cards here a pod can have. */
  public CardSearch searchCardsFor(Pod pod) {
    return cards.search(pod.cardWish(), cardsBarredTo(pod));
  }

  /** The same, among the cards beside its exclusive CPUs if those will do. */
  CardSearch searchNearCardsFor(Pod pod) {
    Set<String> far = numa.cardsFarFrom(pod.numaWish());
    if (!far.isEmpty()) {
      Set<String> barred = new HashSet<>(far);
      barred.addAll(cardsBarredTo(pod));
      CardSearch near = cards.search(pod.cardWish(), barred);
      if (near.fits()) {
        return near;
      }
    }
    return searchCardsFor(pod);
  }

  /** Bound and planned pods alike. */
  public Collection<Pod> pods() {
    return Collections.unmodifiableSet(pods);
  }

  /** Negative where someone else has over-committed the node. */
  public long free(int resource) {
    return allocatable.get(resource) - used.get(resource);
  }

  /** How many more pods with this request the amounts allow. */
  public int roomFor(Amounts request) {
    long room = Integer.MAX_VALUE;
    for (int resource = 0; resource < request.size(); resource++) {
      long each = request.get(resource);
      if (each > 0) {
        long free = free(resource);
        if (free < each) {
          return 0;
        }
        room = Math.min(room, free / each);
      }
    }
    return (int) room;
  }

  /** What the search under way must leave free here. */
  public Amounts kept() {
    return kept;
  }

  public void keep(Amounts amounts) {
    kept = amounts;
  }

  boolean hasRoomBesideKept(Amounts request) {
    for (int resource = 0; resource < kept.size(); resource++) {
      if (request.get(resource) > 0
          && request.get(resource) > free(resource) - kept.get(resource)) {
        return false;
      }
    }
    return true;
  }

  /** Keeps this node's free amounts counted in these totals, and no longer in the earlier ones. */
  public void countFreeIn(List<Tally> totals) {
    countFree(-1);
    freeTotals = totals;
    countFree(1);
  }

  void describe(@Nullable NodeSpec newSpec, Amounts newAllocatable) {
    countFree(-1);
    spec = newSpec;
    specStamp++;
    allocatable = newAllocatable;
    cards.describe(newSpec == null ? NodeCards.NONE : newSpec.cards());
    devices.describe(newSpec == null ? NodeDevices.NONE : newSpec.devices());
    countFree(1);
  }

  void add(Pod pod) {
    pods.add(pod);
    use(pod.held(), 1);
    heat.count(pod, 1);
    cards.count(pod.grant(), 1);
    devices.count(pod.claimWish(), pod.grant().claims(), 1);
    numa.noteMove();
  }

  void remove(Pod pod) {
    pods.remove(pod);
    use(pod.held(), -1);
    heat.count(pod, -1);
    cards.count(pod.grant(), -1);
    devices.count(pod.claimWish(), pod.grant().claims(), -1);
    numa.noteMove();
  }

  private Set<String> cardsBarredTo(Pod pod) {
    return pod.cardWish().apart() ? cardsOfPeers(pod) : Set.of();
  }

  /** Its own are among them: a pod that has been placed may be asked about for the next like it. */
  private Set<String> cardsOfPeers(Pod pod) {
    return pods.stream()
        .filter(other -> Objects.equals(other.tenant(), pod.tenant()))
        .flatMap(other -> other.grant().shares().stream())
        .map(CardShare::card)
        .collect(Collectors.toSet());
  }

  private void use(Amounts request, int sign) {
    stamp++;
    for (int resource = request.size() - 1; resource >= 0; resource--) {
      long before = Math.max(0, free(resource));
      used.add(resource, sign * request.get(resource));
      addToTotals(resource, Math.max(0, free(resource)) - before);
    }
  }

  private void countFree(int sign) {
    for (int resource = allocatable.size() - 1; resource >= 0; resource--) {
      addToTotals(resource, sign * Math.max(0, free(resource)));
    }
  }

  private void addToTotals(int resource, long change) {
    if (change != 0) {
      for (Tally total : freeTotals) {
        total.add(resource, change);
      }
    }
  }
}
