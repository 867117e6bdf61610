package io.merapi.discovery.reader;

import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Reads UFM's replies to {@code resources/ports}, a page at a time. A reply may be far larger than
 * the heap, so each row is dropped once its cable is noted.
 */
public final class UfmPorts {
  private static final Pattern GUID = Pattern.compile("(?:0[xX])?(\\p{XDigit}{1,16})");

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
   * @param total the rows of all pages, if the reply says
   */
  public record Page(int rows, OptionalLong total) {}

  /** A device as a row names it. Its GUID may be 0 for none, and its name empty. */
  private record End(long guid, String name) {
    boolean isBlank() {
      return guid == 0 && name.isEmpty();
    }
  }

  /** The port's name may be empty. */
  private record HostCable(String port, End leaf) {}

  /** Two devices by name, as the first one's row has them. */
  private record Names(String own, String peer) {}

  // Most rows repeat what others have said, so one copy of each name and leaf is kept.
  private final Map<String, String> names = new HashMap<>();
  private final Map<End, End> leaves = new HashMap<>();

  // Lists, since there is an entry for each row, and a set's would be larger than what it holds.
  private final Map<End, List<End>> peersOfSwitches = new HashMap<>();
  private final Map<String, List<HostCable>> cablesOfHosts = new LinkedHashMap<>();

  private final Set<Names> downFromSwitches = new HashSet<>();
  private final Set<String> unnamedAdapters = new HashSet<>();
  private final Set<String> hostsWithDownPorts = new HashSet<>();
  private int unusableRows;

  public Page read(InputStream reply) throws IOException {
    return Json.read(
        reply,
        parser ->
            parser.hasToken(JsonToken.START_ARRAY)
                ? new Page(readRows(parser), OptionalLong.empty())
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
    return new Page(rows, total);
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
    End own = end(row.get("guid"), row.get("system_name"));
    End peer = end(row.get("peer_guid", "peer_node_guid"), row.get("peer_node_name"));
    if (kind.isEmpty() || own.isBlank()) {
      unusableRows++;
    } else if (kind.contains("Computer")) {
      acceptHostPort(row, peer);
    } else if (kind.contains("Switch")) {
      List<End> peers = peersOfSwitches.computeIfAbsent(own, _ -> new ArrayList<>());
      if (!row.isDown() && !peer.isBlank()) {
        peers.add(peer);
      } else if (!own.name().isEmpty() && !peer.name().isEmpty()) {
        downFromSwitches.add(new Names(own.name(), peer.name()));
      }
    }
  }

  private void acceptHostPort(Row row, End leaf) {
    if (Descriptions.isAggregationNode(row.get("node_description") + row.get("system_name"))) {
      return;
    }
    Optional<String> host = Descriptions.host(row.get("system_name", "node_description"));
    if (host.isEmpty()) {
      unnamedAdapters.add(row.get("guid", "name", "system_name"));
    } else if (row.isDown()) {
      hostsWithDownPorts.add(host.get());
    } else if (leaf.isBlank()) {
      unusableRows++;
    } else {
      cablesOfHosts
          .computeIfAbsent(host.get(), _ -> new ArrayList<>())
          .add(new HostCable(row.get("name"), leaves.computeIfAbsent(leaf, _ -> leaf)));
    }
  }

  private End end(String guid, String name) {
    Matcher digits = GUID.matcher(guid);
    return new End(
        digits.matches() ? HexFormat.fromHexDigitsToLong(digits.group(1)) : 0,
        names.computeIfAbsent(name, _ -> name));
  }

  /** What all pages so far have said. */
  public Fabric fabric() {
    Fabric.Builder fabric = new Fabric.Builder(Source.UFM);
    Set<String> hosts = new HashSet<>(cablesOfHosts.keySet());
    peersOfSwitches.keySet().forEach(end -> hosts.remove(end.name()));
    Set<End> switches = new HashSet<>(peersOfSwitches.keySet());
    leaves.keySet().stream().filter(end -> !hosts.contains(end.name())).forEach(switches::add);

    Map<String, Long> guidsByName = new HashMap<>();
    switches.stream()
        .filter(end -> end.guid() != 0 && !end.name().isEmpty())
        .forEach(end ->
            guidsByName.merge(end.name(), end.guid(), BinaryOperator.minBy(Long::compareUnsigned)));
    Function<End, String> id =
        end -> {
          long guid = end.guid() == 0 ? guidsByName.getOrDefault(end.name(), 0L) : end.guid();
          return guid == 0 ? end.name() : Descriptions.guid(guid);
        };
    Set<String> switchIds = switches.stream().map(id).collect(Collectors.toSet());
    switches.stream()
        .sorted(Comparator.comparing(End::name))
        .forEach(end -> fabric.addSwitch(id.apply(end), Descriptions.switchName(end.name())));

    Set<Names> down = downOnly();
    Set<String> backToBack = new HashSet<>();
    cablesOfHosts.forEach((host, cables) -> {
      for (HostCable cable : withoutRepeats(cables)) {
        if (!switches.contains(cable.leaf())) {
          backToBack.add(host);
        } else if (down.contains(new Names(cable.leaf().name(), host))) {
          fabric.downPort(host);
        } else {
          fabric.link(host, id.apply(cable.leaf()));
        }
      }
    });
    peersOfSwitches.forEach((own, peers) ->
        peers.stream()
            .filter(peer -> !down.contains(new Names(peer.name(), own.name())))
            .map(id)
            .filter(switchIds::contains)
            .forEach(peer -> fabric.trunk(id.apply(own), peer)));
    hostsWithDownPorts.forEach(fabric::downPort);
    unnamedAdapters.forEach(_ -> fabric.unnamedAdapter());

    fabric.warn("cables from a host to a host are left out", backToBack);
    if (peersOfSwitches.isEmpty() && switches.size() > 1) {
      fabric.warn("no row is of a switch's port, so nothing is known above the leaves");
    }
    if (unusableRows > 0) {
      fabric.warn(
          "rows that do not say what the port is, whose it is or where it leads: " + unusableRows);
    }
    return fabric.build();
  }

  /** A row comes twice when the list shifts between two pages. */
  private static List<HostCable> withoutRepeats(List<HostCable> cables) {
    Set<HostCable> seen = new HashSet<>();
    return cables.stream().filter(cable -> cable.port().isEmpty() || seen.add(cable)).toList();
  }

  /** Where a switch has ports to a device and all are down, whatever that device's rows say. */
  private Set<Names> downOnly() {
    Set<Names> down = new HashSet<>(downFromSwitches);
    peersOfSwitches.forEach(
        (own, peers) -> peers.forEach(peer -> down.remove(new Names(own.name(), peer.name()))));
    return down;
  }
}
