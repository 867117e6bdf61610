package io.merapi.discovery.tree;

import io.merapi.discovery.graph.HostNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Names domains. One that carries on a domain of the previous tree keeps that one's name. */
final class Naming {
  /** As long as a label's value may be, so that a name can serve as one. */
  private static final int LONGEST = 63;

  private static final int SUFFIX = 9;

  private record Claim(Draft heir, String name, long sharedNodes) {}

  private final Map<Draft, String> names = new HashMap<>();
  private final Set<String> taken;

  private Naming(Set<String> taken) {
    this.taken = new HashSet<>(taken);
  }

  static Map<Draft, String> of(List<Draft> drafts, Surroundings surroundings) {
    Naming naming = new Naming(surroundings.takenNames());
    claims(drafts, surroundings.previous())
        .forEach(claim -> naming.offer(claim.heir(), claim.name()));
    Map<String, Long> wishes =
        drafts.stream().collect(Collectors.groupingBy(Naming::wish, Collectors.counting()));
    for (Draft draft : drafts) {
      String wish = wish(draft);
      if (wish.length() <= LONGEST && wishes.getOrDefault(wish, 0L) == 1) {
        naming.offer(draft, wish);
      }
      String stem =
          HostNames.fullName(wish.substring(0, Math.min(wish.length(), LONGEST - SUFFIX)));
      for (int attempt = 0; !naming.names.containsKey(draft); attempt++) {
        naming.offer(draft, "%s-%08x".formatted(stem, draft.path().hashCode() + attempt));
      }
    }
    return naming.names;
  }

  private void offer(Draft draft, String name) {
    if (!names.containsKey(draft) && taken.add(name)) {
      names.put(draft, name);
    }
  }

  private static String wish(Draft draft) {
    return HostNames.fullName(draft.area.wishedName().replace('.', '-'));
  }

  /**
   * The strongest first. A name stays with the switch that it is after, or else goes with most of
   * the nodes. The name of a declared place, which shows a label's value, does not go with them.
   */
  private static List<Claim> claims(List<Draft> drafts, Tree previous) {
    Map<String, Set<String>> nodesUnder = previous.nodesUnder();
    Map<String, List<Domain>> domainsOfNodes = new HashMap<>();
    previous
        .domains()
        .forEach(domain ->
            nodesUnder
                .getOrDefault(domain.name(), Set.of())
                .forEach(node ->
                    domainsOfNodes.computeIfAbsent(node, _ -> new ArrayList<>()).add(domain)));
    List<Claim> claims = new ArrayList<>();
    for (Draft draft : drafts) {
      String wish = wish(draft);

      draft.allNodes.stream()
          .flatMap(node -> domainsOfNodes.getOrDefault(node, List.of()).stream())
          .filter(old -> old.tierName().equals(draft.area.tierName()))
          .map(Domain::name)
          .filter(
              name -> draft.area.source().isCabled() || name.matches(wish + "(-\\p{XDigit}{8})?"))
          .collect(Collectors.groupingBy(name -> name, Collectors.counting()))
          .forEach((name, shared) -> claims.add(new Claim(draft, name, shared)));
    }
    Set<String> wished = drafts.stream().map(Naming::wish).collect(Collectors.toSet());
    claims.removeIf(
        claim -> wished.contains(claim.name()) && !claim.name().equals(wish(claim.heir())));
    claims.sort(Comparator.comparingLong(Claim::sharedNodes).reversed().thenComparing(Claim::name));
    return claims;
  }
}
