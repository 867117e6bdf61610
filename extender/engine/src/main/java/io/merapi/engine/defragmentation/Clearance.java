package io.merapi.engine.defragmentation;

import io.merapi.engine.cluster.Gpus;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.eviction.Movables;
import io.merapi.engine.eviction.Victim;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.spec.Defragmentation;
import io.merapi.engine.state.State;
import io.merapi.engine.topology.Domain;
import io.merapi.engine.topology.Tree;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A GPU node or a rack that moves could free. Each that is carried out lowers the number of racks
 * in use, or else that of nodes, so pods are never moved in a circle.
 *
 * @param idle the nodes of its like that are free already, and must stay so
 */
record Clearance(List<Victim> units, Collection<Node> own, Collection<Node> idle) {
  /** Racks first, and of each sort those with the fewest pods. */
  static List<Clearance> allOf(State state, Movables movables, int mostPods) {
    Defragmentation policy = state.policy().defragmentation();
    Tree tree = state.topology().tree();
    Map<Domain, List<Node>> racks = new LinkedHashMap<>();
    List<List<Node>> nodes = new ArrayList<>();
    for (Node node : state.cluster().nodes().all()) {
      if (Gpus.on(Objects.requireNonNull(node.spec())) > 0) {
        nodes.add(List.of(node));
        Domain owner = tree.ownerOf(node);
        if (owner.parent() != null) {
          racks.computeIfAbsent(owner, _ -> new ArrayList<>()).add(node);
        }
      }
    }
    List<Clearance> all = new ArrayList<>();
    if (policy.freesRacks()) {
      all.addAll(among(racks.values(), movables, mostPods));
    }
    if (policy.freesNodes()) {
      all.addAll(among(nodes, movables, mostPods));
    }
    return all;
  }

  List<Node> closed() {
    return Stream.concat(own.stream(), idle.stream()).toList();
  }

  private static List<Clearance> among(
      Collection<List<Node>> places, Movables movables, int mostPods) {
    List<Node> idle =
        places.stream().filter(nodes -> tenantsOf(nodes).isEmpty()).flatMap(List::stream).toList();
    List<Clearance> found = new ArrayList<>();
    for (List<Node> nodes : places) {
      Set<Pod> tenants = tenantsOf(nodes);
      if (!tenants.isEmpty() && tenants.size() <= mostPods && hasIdleGpus(nodes)) {
        List<Victim> units = unitsCovering(tenants, nodes, movables);
        if (!units.isEmpty() && Openings.countPods(units) <= mostPods) {
          found.add(new Clearance(units, nodes, idle));
        }
      }
    }
    found.sort(
        Comparator.comparingInt((Clearance each) -> Openings.countPods(each.units()))
            .thenComparingDouble(each -> each.units().stream().mapToDouble(Victim::work).sum()));
    return found;
  }

  /** The pods that hold GPUs. Others, such as a node's daemons, keep no gang from them. */
  private static Set<Pod> tenantsOf(List<Node> nodes) {
    return nodes.stream()
        .flatMap(node -> node.pods().stream())
        .filter(pod -> Gpus.heldBy(pod) > 0)
        .collect(Collectors.toSet());
  }

  private static boolean hasIdleGpus(List<Node> nodes) {
    return tenantsOf(nodes).stream().mapToDouble(Gpus::heldBy).sum()
        < nodes.stream().mapToDouble(node -> Gpus.on(Objects.requireNonNull(node.spec()))).sum();
  }

  /** A gang's single members where those will do, and else all of it. Empty if some cannot go. */
  private static List<Victim> unitsCovering(Set<Pod> tenants, List<Node> nodes, Movables movables) {
    Map<Gang, List<Victim>> byGang =
        nodes.stream()
            .flatMap(node -> movables.on(node).stream())
            .distinct()
            .filter(unit -> unit.pods().stream().anyMatch(tenants::contains))
            .collect(Collectors.groupingBy(Victim::gang, LinkedHashMap::new, Collectors.toList()));
    List<Victim> units = new ArrayList<>();
    byGang.forEach((gang, options) -> {
      List<Victim> singles = options.stream().filter(unit -> !unit.isWhole()).toList();
      long needed = tenants.stream().filter(pod -> gang.equals(pod.tenant())).count();
      boolean singlesWillDo =
          Openings.countPods(singles) == needed && Movables.canGoTogether(singles);
      units.addAll(singlesWillDo ? singles : options.stream().filter(Victim::isWhole).toList());
    });
    Set<Pod> covered =
        units.stream().flatMap(unit -> unit.pods().stream()).collect(Collectors.toSet());
    return covered.containsAll(tenants) && Movables.canGoTogether(units) ? units : List.of();
  }
}
