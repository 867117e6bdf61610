package io.merapi.discovery.reader;

import static io.merapi.discovery.graph.HostNames.shortName;

import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Joins what many devices see by LLDP. A host sees only its leaves, so the tiers above come from
 * the switches' own dumps.
 *
 * <p>Capabilities do not tell a switch from a host: a Kubernetes node calls itself a router. The
 * names of its ports do.
 */
public final class LldpFabric {
  private static final Pattern SWITCH_PORT =
      Pattern.compile("swp\\d.*|Ethernet\\d.*|[A-Za-z-]*\\s?\\d+/\\d+.*");
  private static final Pattern MANAGEMENT_PORT =
      Pattern.compile("(?i)(mgmt|management|oob|bmc|ipmi|idrac|ilo).*|(ma|me|fxp)\\d.*");

  /** A host may use these names for anything. */
  private static final Pattern MANAGEMENT_PORT_OF_SWITCH = Pattern.compile("(eth|em)[01]");

  private final Fabric.Builder fabric = new Fabric.Builder(Source.ROCE);
  private final Set<String> reportingHosts = new HashSet<>();
  private final Set<String> switchIds = new HashSet<>();
  private final Map<String, Set<String>> idsByName = new HashMap<>();
  private final Set<String> managementLinks = new HashSet<>();

  private LldpFabric() {}

  public static Fabric of(Map<String, List<Neighbour>> hosts, List<Lldp.Dump> switches) {
    return new LldpFabric().join(hosts, switches);
  }

  /** For dumps of which nobody has said whether they are of hosts or of switches. */
  public static Fabric of(List<Lldp.Dump> dumps) {
    Map<String, List<Neighbour>> hosts = new HashMap<>();
    List<Lldp.Dump> switches = new ArrayList<>();
    for (Lldp.Dump dump : dumps) {
      if (!dump.chassisId().isEmpty()
          || dump.neighbours().stream()
              .map(Neighbour::localPort)
              .anyMatch(SWITCH_PORT.asMatchPredicate())) {
        switches.add(dump);
      } else if (hosts.put(dump.name(), dump.neighbours()) != null) {
        throw new BadInputException("two dumps are of the host " + dump.name());
      }
    }
    return of(hosts, switches);
  }

  private Fabric join(Map<String, List<Neighbour>> hosts, List<Lldp.Dump> switches) {
    List<String> alone = new ArrayList<>();
    new TreeMap<>(hosts)
        .forEach((host, neighbours) -> {
          List<Neighbour> leaves =
              dataLinks(host, neighbours.stream().filter(peer -> !peer.station()).toList(), false);
          for (Neighbour leaf : leaves) {
            noteName(leaf);
            addSwitch(leaf.chassisId(), leaf.systemName());
            fabric.link(host, leaf.chassisId());
          }
          reportingHosts.add(shortName(host));
          if (leaves.isEmpty()) {
            alone.add(host);
          }
        });
    switches.forEach(dump -> dump.neighbours().forEach(this::noteName));
    switches.forEach(dump -> addSwitch(id(dump), dump.name()));
    switches.forEach(this::addLinksOfSwitch);
    fabric.warn("hosts that see no switch", alone);
    fabric.warn("management links are left out", managementLinks);
    return fabric.build();
  }

  private void addLinksOfSwitch(Lldp.Dump dump) {
    for (Neighbour peer : dataLinks(dump.name(), dump.neighbours(), true)) {
      if (switchIds.contains(peer.chassisId())
          || SWITCH_PORT.matcher(peer.remotePort()).matches()) {
        // The other end of a management link, in the management switch's own dump.
        if (!MANAGEMENT_PORT_OF_SWITCH.matcher(peer.remotePort()).matches()) {
          fabric.addSwitch(peer.chassisId(), peer.systemName());
          fabric.trunk(id(dump), peer.chassisId());
        }
      } else if (peer.systemName().isEmpty()) {
        fabric.unnamedAdapter();
      } else if (!reportingHosts.contains(shortName(peer.systemName()))) {
        fabric.link(peer.systemName(), id(dump));
      }
    }
  }

  /** Leaves out the links that are named as management links are, and slow ones beside faster. */
  private List<Neighbour> dataLinks(String device, List<Neighbour> neighbours, boolean isSwitch) {
    List<Neighbour> kept = new ArrayList<>(neighbours);
    kept.removeIf(peer ->
        MANAGEMENT_PORT.matcher(peer.localPort()).matches()
            || MANAGEMENT_PORT.matcher(peer.remotePort()).matches()
            || (isSwitch && MANAGEMENT_PORT_OF_SWITCH.matcher(peer.localPort()).matches()));
    if (!kept.stream().allMatch(Neighbour::slow)) {
      kept.removeIf(Neighbour::slow);
    }
    neighbours.stream()
        .filter(peer -> !kept.contains(peer))
        .forEach(peer -> managementLinks.add(device + " " + peer.localPort()));
    return kept;
  }

  private void addSwitch(String id, String name) {
    switchIds.add(id);
    fabric.addSwitch(id, name);
  }

  private void noteName(Neighbour peer) {
    idsByName
        .computeIfAbsent(shortName(peer.systemName()), _ -> new HashSet<>())
        .add(peer.chassisId());
  }

  /** A switch's dump does not say its chassis id, but its neighbours do. */
  private String id(Lldp.Dump dump) {
    if (!dump.chassisId().isEmpty()) {
      return dump.chassisId();
    }
    Set<String> ids = idsByName.getOrDefault(shortName(dump.name()), Set.of());
    return ids.size() == 1 ? ids.iterator().next() : dump.name();
  }
}
