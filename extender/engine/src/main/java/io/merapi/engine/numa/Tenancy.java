package io.merapi.engine.numa;

import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.NumaReport;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Squares a node's last report with the pods that it has now. What a pod holds is free as soon as
 * the pod has gone or is lifted, and a pod that the report does not count is in flight.
 */
final class Tenancy {
  private final Kubelet kubelet;
  private NumaReport report;
  private Presumption presumption;

  /** For each owner in the report that has been seen on the node, its uid. */
  private final Map<String, String> owners = new HashMap<>();

  /** The pods that were bound here as planned, and have seen nobody leave since. */
  private final Set<String> steady = new HashSet<>();

  private Set<String> bound = Set.of();
  private Set<String> counted = Set.of();

  Tenancy(Kubelet kubelet, NumaReport report) {
    this.kubelet = kubelet;
    this.report = report;
    this.presumption = presumptionFor(report);
    if (report.naming() == NumaReport.Naming.EXACTLY) {
      // A first report may be of any age, and its agent gone. Its pods may have ended unseen.
      listedOwners().forEach(uid -> owners.put(uid, uid));
    }
  }

  Kubelet kubelet() {
    return kubelet;
  }

  NumaReport report() {
    return report;
  }

  /** Takes the latest report of the same layout. */
  void follow(NumaReport newer) {
    if (!newer.equals(report)) {
      report = newer;
      presumption = presumptionFor(newer);
      owners.keySet().retainAll(listedOwners());
    }
  }

  void noteBoundAsPlanned(String uid) {
    steady.add(uid);
    presumption.noteBound(uid);
  }

  /** Takes note of the pods outside any trial. Returns whether one is no longer in flight. */
  boolean review(List<PodSpec> pods) {
    List<PodSpec> residents =
        pods.stream().filter(pod -> pod.holdsRoom() && !demandOf(pod).isEmpty()).toList();
    if (!uidsOf(residents).containsAll(bound)) {
      steady.clear();
    }
    bound = uidsOf(residents);
    Set<String> listed = listedOwners();
    for (PodSpec pod : residents) {
      PodRef ref = pod.ref();
      Stream.of(ref.uid(), NumaReport.nameOf(ref.namespace(), ref.name()))
          .filter(listed::contains)
          .forEach(owner -> owners.putIfAbsent(owner, ref.uid()));
    }
    Set<String> before = counted;
    counted =
        report.naming() == NumaReport.Naming.NOT_AT_ALL
            ? presumption.among(residents)
            : Set.copyOf(owners.values());
    return !before.containsAll(counted);
  }

  /** With these pods on the node, as they may be in a trial. */
  Situation situationWith(List<PodSpec> pods) {
    Set<String> present = uidsOf(pods);
    Tally taken = new Tally();
    taken.add(Pools.vectorOf(report.unowned()), 1);
    Map<Amounts, Integer> holders = new LinkedHashMap<>();
    for (NumaReport.Holding holding : report.holdings()) {
      String uid = owners.get(holding.owner());
      if (uid == null || present.contains(uid)) {
        Amounts units = Pools.vectorOf(holding.units());
        taken.add(units, 1);
        holders.merge(units, 1, Integer::sum);
      }
    }
    boolean nobodyIsLifted = present.containsAll(bound);
    Map<Situation.Arrival, Integer> arrivals = new LinkedHashMap<>();
    for (PodSpec pod : pods) {
      String uid = pod.ref().uid();
      if (!counted.contains(uid) && !demandOf(pod).isEmpty()) {
        boolean isAdrift = pod.holdsRoom() && !(nobodyIsLifted && steady.contains(uid));
        arrivals.merge(new Situation.Arrival(demandOf(pod), isAdrift), 1, Integer::sum);
      }
    }
    return new Situation(kubelet.pools().usable().beyond(taken), holders, arrivals);
  }

  private Demand demandOf(PodSpec pod) {
    return kubelet.demandOf(pod.shape().numa());
  }

  private Set<String> listedOwners() {
    return report.holdings().stream()
        .map(NumaReport.Holding::owner)
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }

  private static Set<String> uidsOf(List<PodSpec> pods) {
    return pods.stream().map(pod -> pod.ref().uid()).collect(Collectors.toSet());
  }

  private static Presumption presumptionFor(NumaReport report) {
    return new Presumption(report.unowned().stream().mapToLong(units -> units).sum());
  }
}
