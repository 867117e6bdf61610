package io.merapi.discovery.controller;

import io.merapi.api.Names;
import io.merapi.discovery.configuration.Entry;
import io.merapi.discovery.configuration.Settings;
import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import io.merapi.discovery.node.Neighbours;
import io.merapi.discovery.reader.Labels;
import io.merapi.discovery.reader.LldpFabric;
import io.merapi.discovery.reader.Neighbour;
import io.merapi.discovery.reader.NvLink;
import io.merapi.discovery.source.Network;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Has a reading of each enabled source at hand. */
final class Sources {
  private final Network network;
  private final Runnable onReading;
  private final Map<Entry, Poller> pollers = new HashMap<>();

  Sources(Network network, Runnable onReading) {
    this.network = network;
    this.onReading = onReading;
  }

  /** The labels and annotations of nodes that these sources read. */
  static Set<String> nodeKeys(List<Entry> entries) {
    return entries.stream()
        .flatMap(entry ->
            switch (entry.settings()) {
              case Settings.Labels labels -> labels.types().values().stream().flatMap(List::stream);
              case Settings.Roce _ -> Stream.of(Names.LLDP_NEIGHBOURS);
              case Settings.NvLink _ -> Stream.of(Names.NVLINK_DOMAIN, NvLink.CLIQUE_LABEL);
              case Settings.Ufm _, Settings.Ibnetdiscover _ -> Stream.<String>empty();
            })
        .collect(Collectors.toUnmodifiableSet());
  }

  /** In the order of the entries. A source whose entry has changed starts afresh. */
  Map<Source, Reading> read(List<Entry> entries, Map<String, Map<String, String>> nodes) {
    pollers.forEach((entry, poller) -> {
      if (!entries.contains(entry)) {
        poller.close();
      }
    });
    pollers.keySet().retainAll(entries);
    Map<Source, Reading> readings = new LinkedHashMap<>();
    entries.forEach(entry -> readings.put(entry.source(), read(entry, nodes)));
    return readings;
  }

  void hurry() {
    pollers.values().forEach(Poller::hurry);
  }

  private Reading read(Entry entry, Map<String, Map<String, String>> nodes) {
    return switch (entry.settings()) {
      case Settings.Ufm ufm -> polled(entry, () -> network.ufm(ufm));
      case Settings.Ibnetdiscover sweep -> polled(entry, () -> network.infiniBand(sweep));
      case Settings.Labels labels -> Reading.NONE.next(() -> Labels.fabric(labels.types(), nodes));
      case Settings.Roce roce -> Reading.NONE.next(() -> roce(roce, nodes));
      case Settings.NvLink _ -> Reading.NONE.next(() -> nvLink(nodes));
    };
  }

  private Reading polled(Entry entry, Callable<Fabric> source) {
    return pollers
        .computeIfAbsent(entry, _ -> new Poller(entry.interval(), source, onReading))
        .latest();
  }

  private static Fabric nvLink(Map<String, Map<String, String>> nodes) {
    Map<String, String> domains = new HashMap<>();
    nodes.forEach((node, facts) ->
        domains.put(
            node,
            facts.getOrDefault(Names.NVLINK_DOMAIN, facts.getOrDefault(NvLink.CLIQUE_LABEL, ""))));
    return NvLink.fabric(domains);
  }

  private static Fabric roce(Settings.Roce settings, Map<String, Map<String, String>> nodes)
      throws IOException {
    Predicate<String> counts = Pattern.compile(settings.interfaces()).asMatchPredicate();
    Map<String, List<Neighbour>> hosts = new HashMap<>();
    nodes.forEach((node, facts) -> {
      if (facts.containsKey(Names.LLDP_NEIGHBOURS)) {
        hosts.put(
            node,
            Neighbours.parse(facts.get(Names.LLDP_NEIGHBOURS)).stream()
                .filter(neighbour -> counts.test(neighbour.localPort()))
                .toList());
      }
    });
    Path folder = settings.switchDumps();
    return LldpFabric.of(hosts, folder == null ? List.of() : Network.switchDumps(folder));
  }
}
