package io.merapi.discovery.node;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.discovery.reader.Lldp;
import io.merapi.discovery.reader.Neighbour;
import io.merapi.discovery.source.HostPrograms;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks the node's lldpd what is at the other end of each port. */
final class LldpProbe implements Probe {
  private static final Duration LIMIT = Duration.ofSeconds(20);

  /** All of a Node's annotations together may have 256 KiB. */
  private static final int LONGEST = 32 * 1024;

  private final HostPrograms programs;
  private final List<String> command;
  private final Duration patience;
  private final InstantSource clock;
  private final Map<String, Instant> silentSince = new HashMap<>();

  /**
   * @param patience how long a port keeps its last neighbours. An lldpd that has just started knows
   *     none until the switches next speak, which is usually every 30 s.
   */
  LldpProbe(HostPrograms programs, List<String> lldpcli, Duration patience, InstantSource clock) {
    this.programs = programs;
    this.command =
        Stream.concat(lldpcli.stream(), Stream.of("-f", "json0", "show", "neighbors", "details"))
            .toList();
    this.patience = patience;
    this.clock = clock;
  }

  @Override
  public String annotation() {
    return Names.LLDP_NEIGHBOURS;
  }

  @Override
  public String look(Node node) throws IOException, InterruptedException {
    List<Neighbour> neighbours = new ArrayList<>(programs.run(command, LIMIT, Lldp::neighbours));
    Set<String> speaking =
        neighbours.stream().map(Neighbour::localPort).collect(Collectors.toSet());
    List<Neighbour> silent =
        Neighbours.parse(Metadata.annotation(node, annotation()).orElse("[]")).stream()
            .filter(neighbour -> !speaking.contains(neighbour.localPort()))
            .toList();
    silentSince.keySet().retainAll(silent.stream().map(Neighbour::localPort).toList());
    Instant now = clock.instant();
    for (Neighbour neighbour : silent) {
      if (now.isBefore(
          silentSince.computeIfAbsent(neighbour.localPort(), _ -> now).plus(patience))) {
        neighbours.add(neighbour);
      }
    }
    String text = Neighbours.format(neighbours);
    if (text.length() > LONGEST) {
      throw new IOException(
          "lldpd lists too many neighbours; keep it to the fabric's ports with its option -I");
    }
    return text;
  }
}
