package io.merapi.discovery.reader;

import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Reads UFM's replies to {@code resources/ports}, a page at a time. A reply may be far larger than
 * the heap, so each row is dropped once its cable is noted.
 */
public final class UfmPorts {
  private static final Set<String> FIELDS =
      Set.of(
          "description",
          "guid",
          "name",
          "system_name",
          "node_description",
          "logical_state",
          "physical_state",
          "peer_guid",
          "peer_node_guid",
          "peer_node_name");

  /**
   * One reply.
   *
   * @param wrapped whether the rows were in {@code data}, as in a reply with pages
   * @param total the rows of all pages, if the reply says
   */
  public record Page(int rows, boolean wrapped, OptionalLong total) {}

  /** A device as a row names it. Either part may be empty. */
  private record End(String guid, String name) {}

  private record HostCable(String host, End leaf) {}

  /** Two devices by name, as the first one's row has them. */
  private record Names(String own, String peer) {}

  /** Most rows repeat what others have said, so one copy of each end is kept. */
  private final Map<End, End> ends = new HashMap<>();

  private final Map<End, Set<End>> peersOfSwitches = new HashMap<>();
  private final Set<Names> downFromSwitches = new HashSet<>();
  private final List<HostCable> hostCables = new ArrayList<>();
  private final Set<String> hostPorts = new HashSet<>();
  private final Set<String> unnamedAdapters = new HashSet<>();
  private final Set<String> hostsWithDownPorts = new HashSet<>();
  private int unusableRows;

  public Page read(InputStream reply) throws IOException {
    return Json.read(
        reply,
        parser ->
            parser.hasToken(JsonToken.START_ARRAY)
                ? new Page(readRows(parser), false, OptionalLong.empty())
                : readWrapped(parser));
  }

  private Page readWrapped(JsonParser parser) {
    int rows = -1;
    OptionalLong total = OptionalLong.empty();
    String error = "";
    while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
      String key = parser.currentName();
      JsonToken value = parser.nextToken();
      if (key.equals("data") && value == JsonToken.START_ARRAY) {
        rows = readRows(parser);
      } else if (key.equals("total_resources") && value == JsonToken.VALUE_NUMBER_INT) {
        total = OptionalLong.of(parser.getLongValue());
      } else if (key.equals("error") && value == JsonToken.VALUE_STRING) {
        error = ", but the error '%.200s'".formatted(parser.getString().replace('\n', ' '));
      } else {
        parser.skipChildren();
      }
    }
    if (rows < 0) {
      throw new BadInputException("it holds no list of ports" + error);
    }
    return new Page(rows, true, total);
  }

  private int readRows(JsonParser parser) {
    int rows = 0;
    for (; parser.nextToken() != JsonToken.END_ARRAY; rows++) {
      if (parser.hasToken(JsonToken.START_OBJECT)) {
        accept(readRow(parser));
      } else {
        parser.skipChildren();
        unusableRows++;
      }
    }
    return rows;
  }

  private static Row readRow(JsonParser parser) {
    Map<String, String> fields = new HashMap<>();
    while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
      String key = parser.currentName();
      if (parser.nextToken() == JsonToken.VALUE_STRING && FIELDS.contains(key)) {
        String value = parser.getString().strip();
        if (!value.isEmpty() && !value.equalsIgnoreCase("N/A")) {
          fields.put(key, value);
        }
      }
      parser.skipChildren();
    }
    return new Row(fields);
  }

  private record Row(Map<String, String> fields) {
    /** The first of these fields that has a value, or else the empty text. */
    String get(String... keys) {
      return Stream.of(keys).map(fields::get).filter(Objects::nonNull).findFirst().orElse("");
    }

    /** A port in the state {@code Init} or {@code Armed} carries no data either. */
    boolean isDown() {
      String logical = get("logical_state");
      String physical = get("physical_state").replace(" ", "");
      return !(logical.isEmpty() || logical.equalsIgnoreCase("Active"))
          || !(physical.isEmpty() || physical.equalsIgnoreCase("LinkUp"));
    }
  }

  private void accept(Row row) {
    String kind = row.get("description");
    End own = new End(row.get("guid"), row.get("system_name"));
    End peer = new End(row.get("peer_guid", "peer_node_guid"), row.get("peer_node_name"));
    if (kind.isEmpty() || isBlank(own)) {
      unusableRows++;
    } else if (kind.contains("Computer")) {
      acceptHostPort(row, peer);
    } else if (kind.contains("Switch")) {
      Set<End> peers = peersOfSwitches.computeIfAbsent(shared(own), _ -> new HashSet<>());
      if (!row.isDown() && !isBlank(peer)) {
        peers.add(shared(peer));
      } else if (!own.name().isEmpty() && !peer.name().isEmpty()) {
        downFromSwitches.add(new Names(own.name(), peer.name()));
      }
    }
  }

  private void acceptHostPort(Row row, End leaf) {
    // A row comes twice when the list shifts between two pages.
    boolean repeated =
        !row.get("name").isEmpty()
            && !hostPorts.add(row.get("system_name") + row.get("name") + leaf.name());
    if (repeated
        || Descriptions.isAggregationNode(row.get("node_description") + row.get("system_name"))) {
      return;
    }
    Optional<String> host = Descriptions.host(row.get("system_name", "node_description"));
    if (host.isEmpty()) {
      unnamedAdapters.add(row.get("guid", "name", "system_name"));
    } else if (row.isDown()) {
      hostsWithDownPorts.add(host.get());
    } else if (isBlank(leaf)) {
      unusableRows++;
    } else {
      hostCables.add(new HostCable(host.get(), shared(leaf)));
    }
  }

  private End shared(End end) {
    return ends.computeIfAbsent(end, _ -> end);
  }

  private static boolean isBlank(End end) {
    return end.guid().isEmpty() && end.name().isEmpty();
  }

  /** What all pages so far have said. */
  public Fabric fabric() {
    Fabric.Builder fabric = new Fabric.Builder(Source.UFM);
    List<HostCable> cables = cablesToSwitches(fabric);
    Set<Names> down = downOnly();
    Set<End> switches = new HashSet<>(peersOfSwitches.keySet());
    cables.forEach(cable -> switches.add(cable.leaf()));
    if (peersOfSwitches.isEmpty() && switches.size() > 1) {
      fabric.warn("no row is of a switch's port, so nothing is known above the leaves");
    }
    Map<String, String> guidsByName = new HashMap<>();
    switches.stream()
        .filter(end -> !end.guid().isEmpty() && !end.name().isEmpty())
        .forEach(end ->
            guidsByName.merge(
                end.name(),
                Descriptions.guid(end.guid()),
                BinaryOperator.minBy(Comparator.<String>naturalOrder())));
    Function<End, String> id =
        end ->
            end.guid().isEmpty()
                ? guidsByName.getOrDefault(end.name(), end.name())
                : Descriptions.guid(end.guid());

    Set<String> switchIds = switches.stream().map(id).collect(Collectors.toSet());
    switches.stream()
        .sorted(Comparator.comparing(End::name))
        .forEach(end -> fabric.addSwitch(id.apply(end), Descriptions.switchName(end.name())));
    for (HostCable cable : cables) {
      if (down.contains(new Names(cable.leaf().name(), cable.host()))) {
        fabric.downPort(cable.host());
      } else {
        fabric.link(cable.host(), id.apply(cable.leaf()));
      }
    }
    peersOfSwitches.forEach((own, peers) ->
        peers.stream()
            .filter(peer -> !down.contains(new Names(peer.name(), own.name())))
            .map(id)
            .filter(switchIds::contains)
            .forEach(peer -> fabric.trunk(id.apply(own), peer)));
    hostsWithDownPorts.forEach(fabric::downPort);
    unnamedAdapters.forEach(_ -> fabric.unnamedAdapter());
    if (unusableRows > 0) {
      fabric.warn(
          "rows that do not say what the port is, whose it is or where it leads: " + unusableRows);
    }
    return fabric.build();
  }

  private List<HostCable> cablesToSwitches(Fabric.Builder fabric) {
    Set<String> hosts = new HashSet<>();
    hostCables.forEach(cable -> hosts.add(cable.host()));
    peersOfSwitches.keySet().forEach(end -> hosts.remove(end.name()));
    Predicate<HostCable> isBackToBack = cable -> hosts.contains(cable.leaf().name());
    fabric.warn(
        "cables from a host to a host are left out",
        hostCables.stream().filter(isBackToBack).map(HostCable::host).toList());
    return hostCables.stream().filter(isBackToBack.negate()).toList();
  }

  /** Where a switch has ports to a device and all are down, whatever that device's rows say. */
  private Set<Names> downOnly() {
    Set<Names> down = new HashSet<>(downFromSwitches);
    peersOfSwitches.forEach(
        (own, peers) -> peers.forEach(peer -> down.remove(new Names(own.name(), peer.name()))));
    return down;
  }
}
