package io.merapi.engine.numa;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.numa.PlainKubelet.Unit;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.NumaLayout;
import io.merapi.engine.spec.NumaLayout.Alignment;
import io.merapi.engine.spec.NumaReport;
import io.merapi.engine.spec.NumaReport.Naming;
import io.merapi.engine.spec.NumaWish;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.world.Observer;
import io.merapi.engine.world.World;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A node with its kubelet and its agent, which each act when they are told to. */
final class Machine implements Observer {
  /** A moment of the search for a refusal. */
  private record Moment(Set<Set<Unit>> holdings, List<NumaWish> waiting) {}

  private final World world;
  private final String name;
  private final PlainKubelet kubelet;
  private final NumaLayout layout;
  private final Set<Unit> reserved;
  private final List<Unit> poolSamples;
  private final Map<String, Set<Unit>> held = new TreeMap<>();
  private final Map<String, NumaWish> arrived = new TreeMap<>();
  private Map<String, Integer> cards = Map.of();

  Machine(
      World world,
      String name,
      Alignment alignment,
      boolean podScope,
      int reservedCpus,
      List<String> sizes) {
    this.world = world;
    this.name = name;
    kubelet = new PlainKubelet(alignment, podScope, sizes);
    reserved =
        kubelet.units().stream()
            .filter(unit -> unit.resource().equals(Resources.CPU))
            .limit(reservedCpus)
            .collect(Collectors.toSet());
    poolSamples = kubelet.units().stream().filter(unit -> unit.number() == 0).toList();
    List<Integer> all = count(kubelet.units());
    List<Integer> kept = count(reserved);
    layout =
        new NumaLayout(
            alignment,
            podScope,
            IntStream.range(0, all.size())
                .mapToObj(pool ->
                    new NumaLayout.Pool(
                        poolSamples.get(pool).resource(),
                        1 << poolSamples.get(pool).numa(),
                        all.get(pool),
                        all.get(pool) - kept.get(pool)))
                .toList(),
            new NumaLayout.Cores(PlainKubelet.THREADS, false, true),
            List.of(),
            Map.of());
    world.observe(this);
    world.node(name, NumaPods.words(size()));
    report();
  }

  String name() {
    return name;
  }

  /** Gives the set of NUMA nodes of each shared GPU. */
  void locateCards(Map<String, Integer> sets) {
    cards = sets;
    report();
  }

  @Override
  public void happened(Event event) {
    if (event instanceof Event.RemovePod(String uid)) {
      release(uid);
    } else if (event instanceof Event.PutPod(PodSpec pod) && name.equals(pod.node())) {
      if (pod.hasEnded()) {
        release(pod.ref().uid());
      } else if (!held.containsKey(pod.ref().uid())) {
        arrived.put(pod.ref().uid(), pod.shape().numa());
      }
    }
  }

  /** The pods that are bound and not yet admitted. */
  List<String> arrived() {
    return List.copyOf(arrived.keySet());
  }

  void admit(String uid, Random random) {
    List<Set<Unit>> choices = kubelet.admit(arrived.remove(uid), takenBy(held.values()));
    assertThat(choices).as("what %s can give to %s beside %s", name, uid, held).isNotEmpty();
    Set<Unit> given = choices.get(random.nextInt(choices.size()));
    assertThat(Collections.disjoint(given, takenBy(held.values()))).isTrue();
    held.put(uid, given);
  }

  /** Admits all that has arrived, reports, and lets everything work that needs no time. */
  void catchUp() {
    arrived().forEach(uid -> admit(uid, new Random(0)));
    report();
    world.runFor(0);
  }

  void report() {
    world.apply(snapshot());
  }

  Event snapshot() {
    List<NumaReport.Holding> holdings = new ArrayList<>();
    held.forEach((uid, units) -> holdings.add(new NumaReport.Holding(uid, count(units))));
    return new Event.PutNuma(
        name, new NumaReport(layout, holdings, List.of(), Naming.EXACTLY, cards));
  }

  /** The same as an exporter would have it that names no pods. */
  void reportNamelessly() {
    Set<Unit> units = takenBy(held.values());
    units.removeAll(reserved);
    world.apply(
        new Event.PutNuma(
            name, new NumaReport(layout, List.of(), count(units), Naming.NOT_AT_ALL, cards)));
  }

  List<Integer> numaNodesOf(String uid) {
    return held.get(uid).stream().map(Unit::numa).distinct().sorted().toList();
  }

  boolean wouldAdmit(NumaWish pod) {
    return !kubelet.admit(pod, takenBy(held.values())).isEmpty();
  }

  /** Whether these pods are all admitted in every order, whichever pods end in between. */
  boolean isSafeFor(List<NumaWish> pods) {
    return isSafe(new Moment(Set.copyOf(held.values()), pods), new HashSet<>());
  }

  private boolean isSafe(Moment moment, Set<Moment> seen) {
    if (moment.waiting().isEmpty() || !seen.add(moment)) {
      return true;
    }
    for (NumaWish pod : new LinkedHashSet<>(moment.waiting())) {
      List<NumaWish> others = new ArrayList<>(moment.waiting());
      others.remove(pod);
      List<Set<Unit>> choices = kubelet.admit(pod, takenBy(moment.holdings()));
      if (choices.isEmpty()
          || !choices.stream()
              .allMatch(
                  given -> isSafe(new Moment(toggled(moment.holdings(), given), others), seen))) {
        return false;
      }
    }
    return moment.holdings().stream()
        .allMatch(
            ended -> isSafe(new Moment(toggled(moment.holdings(), ended), moment.waiting()), seen));
  }

  private static Set<Set<Unit>> toggled(Set<Set<Unit>> holdings, Set<Unit> holding) {
    Set<Set<Unit>> next = new HashSet<>(holdings);
    var _ = next.remove(holding) || next.add(holding);
    return next;
  }

  private void release(String uid) {
    held.remove(uid);
    arrived.remove(uid);
  }

  private Set<Unit> takenBy(Collection<Set<Unit>> holdings) {
    return PlainKubelet.union(reserved, holdings.stream().flatMap(Set::stream).toList());
  }

  private Map<String, Long> size() {
    return kubelet.units().stream()
        .filter(unit -> !reserved.contains(unit))
        .collect(Collectors.groupingBy(Unit::resource, Collectors.counting()));
  }

  private List<Integer> count(Collection<Unit> units) {
    return poolSamples.stream()
        .map(sample ->
            (int)
                units.stream()
                    .filter(unit ->
                        unit.numa() == sample.numa() && unit.resource().equals(sample.resource()))
                    .count())
        .toList();
  }
}
