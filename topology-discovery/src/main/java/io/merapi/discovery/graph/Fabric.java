package io.merapi.discovery.graph;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The network as one source sees it: cables, or the places that hosts say they are in.
 *
 * @param switches the name of each switch, by its id, which is a GUID or a chassis id
 * @param links one for each cable between a host and a switch that is up
 * @param trunks the pairs of switches with a cable between them that is up
 * @param hostsWithDownPorts those of which the source says so; such a port may never have had a
 *     cable
 * @param places for each host, the places that it is in, the smallest first
 * @param unnamedAdapters how many adapters do not say which host they are in
 */
public record Fabric(
    Source source,
    Map<String, String> switches,
    List<Link> links,
    Set<Trunk> trunks,
    Set<String> hostsWithDownPorts,
    Map<String, List<Place>> places,
    int unnamedAdapters,
    List<String> warnings) {

  /** A cable from a host to a switch. */
  public record Link(String host, String switchId) {}

  /** The cables between two switches, whose ids are in order. */
  public record Trunk(String first, String second) {}

  /**
   * A domain that is declared and not worked out, such as a rack.
   *
   * @param name what its HyperNode is to be called, which also tells it from others
   */
  public record Place(String tierName, String name) {}

  /** The hosts that it places, as it spells them. */
  public Set<String> hosts() {
    Set<String> hosts = new TreeSet<>(places.keySet());
    links.forEach(link -> hosts.add(link.host()));
    return hosts;
  }

  /** Collects a fabric, in any order. */
  public static final class Builder {
    private final Source source;
    private final Map<String, String> switches = new HashMap<>();
    private final List<Link> links = new ArrayList<>();
    private final Set<Trunk> trunks = new HashSet<>();
    private final Set<String> hostsWithDownPorts = new HashSet<>();
    private final Map<String, List<Place>> places = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();

    /** One copy of each host's name and switch's id, which a reader makes anew for every cable. */
    private final Map<String, String> texts = new HashMap<>();

    private int unnamedAdapters;

    public Builder(Source source) {
      this.source = source;
    }

    /** A switch with no name goes by its id. */
    public void addSwitch(String id, String name) {
      if (name.isBlank()) {
        switches.putIfAbsent(id, id);
      } else {
        switches.put(id, name);
      }
    }

    public void link(String host, String switchId) {
      switches.putIfAbsent(switchId, switchId);
      links.add(new Link(shared(host), shared(switchId)));
    }

    public void trunk(String one, String other) {
      switches.putIfAbsent(one, one);
      switches.putIfAbsent(other, other);
      int order = one.compareTo(other);
      if (order != 0) {
        trunks.add(new Trunk(shared(order < 0 ? one : other), shared(order < 0 ? other : one)));
      }
    }

    public void downPort(String host) {
      hostsWithDownPorts.add(host);
    }

    public void place(String host, List<Place> smallestFirst) {
      places.put(host, List.copyOf(smallestFirst));
    }

    public void unnamedAdapter() {
      unnamedAdapters++;
    }

    public void warn(String warning) {
      warnings.add(warning);
    }

    /** Warns once about all the subjects, if there are any. */
    public void warn(String warning, Collection<String> subjects) {
      Warnings.about(warning, subjects).ifPresent(warnings::add);
    }

    public Fabric build() {
      return new Fabric(
          source,
          Map.copyOf(switches),
          List.copyOf(links),
          Set.copyOf(trunks),
          Set.copyOf(hostsWithDownPorts),
          Map.copyOf(places),
          unnamedAdapters,
          List.copyOf(warnings));
    }

    private String shared(String text) {
      return texts.computeIfAbsent(text, _ -> text);
    }
  }
}
