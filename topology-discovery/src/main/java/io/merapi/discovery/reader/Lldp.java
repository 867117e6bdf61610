package io.merapi.discovery.reader;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Reads what {@code lldpctl -f json} and {@code -f json0} print. In the first, a list of one is not
 * a list, and a thing with a name is wrapped in an object with that name as its key.
 */
public final class Lldp {
  private static final Pattern SLOW = Pattern.compile("(?i)10{1,3}Base");

  /**
   * All that one device sees.
   *
   * @param chassisId the device's own, or empty: {@code lldpctl} does not print it
   */
  public record Dump(String name, String chassisId, List<Neighbour> neighbours) {}

  private record Named(String name, JsonNode body) {}

  private Lldp() {}

  public static List<Neighbour> neighbours(InputStream json) throws IOException {
    return dump("", json).neighbours();
  }

  /** Reads a node's annotation, which is a JSON list of neighbours. */
  public static List<Neighbour> published(String annotation) {
    JsonNode list = Json.tree(annotation);
    if (!list.isArray()
        || !list.valueStream().allMatch(entry -> entry.path("chassisId").isString())) {
      throw new BadInputException("it is not a list of neighbours, each with a chassisId");
    }
    return list.valueStream()
        .map(entry ->
            new Neighbour(
                text(entry.path("localPort")),
                text(entry.path("chassisId")),
                text(entry.path("systemName")),
                text(entry.path("remotePort")),
                entry.path("station").booleanValue(false),
                entry.path("slow").booleanValue(false)))
        .toList();
  }

  /** The name is for a dump that does not give its device's. */
  public static Dump dump(String name, InputStream json) throws IOException {
    return dump(name, Json.tree(json));
  }

  public static Dump dump(String name, JsonNode root) {
    if (!root.path("lldp").isContainer()) {
      throw new BadInputException(
          "it has no 'lldp' object or list: it is not from lldpctl -f json or json0");
    }
    List<Neighbour> neighbours =
        each(root.path("lldp"))
            .flatMap(lldp -> each(lldp.path("interface")))
            .flatMap(port -> named(port, "chassis"))
            .map(Lldp::neighbour)
            .filter(neighbour -> !neighbour.chassisId().isEmpty())
            .toList();
    // SONiC adds the device's own chassis.
    return chassis(root.path("lldp_loc_chassis").path("local-chassis"))
        .map(own -> new Dump(own.name().isEmpty() ? name : own.name(), id(own), neighbours))
        .orElse(new Dump(name, "", neighbours));
  }

  private static Neighbour neighbour(Named local) {
    Named chassis = chassis(local.body()).orElse(new Named("", MissingNode.getInstance()));
    JsonNode port = first(local.body().path("port"));
    Set<String> roles =
        each(chassis.body().path("capability"))
            .filter(capability -> Set.of("true", "on").contains(text(capability.path("enabled"))))
            .map(capability -> text(capability.path("type")))
            .collect(Collectors.toSet());
    boolean portIdIsName = !text(first(port.path("id")).path("type")).equals("mac");
    return new Neighbour(
        local.name(),
        id(chassis),
        chassis.name(),
        text(port.path(portIdIsName ? "id" : "descr")),
        roles.contains("Station") && !roles.contains("Bridge") && !roles.contains("Router"),
        SLOW.matcher(text(first(port.path("auto-negotiation")).path("current"))).lookingAt());
  }

  private static Optional<Named> chassis(JsonNode holder) {
    return named(first(holder.path("chassis")), "id").findFirst();
  }

  private static String id(Named chassis) {
    String id = text(chassis.body().path("id"));
    return (id.isEmpty() ? chassis.name() : id).toLowerCase(Locale.ROOT);
  }

  /** Things are told from the wrappers around them by a part that they always have. */
  private static Stream<Named> named(JsonNode node, String part) {
    return node.has(part)
        ? Stream.of(new Named(text(node.path("name")), node))
        : node.propertyStream().map(entry -> new Named(entry.getKey(), entry.getValue()));
  }

  private static Stream<JsonNode> each(JsonNode node) {
    return node.isArray() ? node.valueStream() : Stream.of(node);
  }

  private static JsonNode first(JsonNode node) {
    return node.isArray() ? node.path(0) : node;
  }

  private static String text(JsonNode node) {
    JsonNode value = first(node).isObject() ? first(node).path("value") : first(node);
    return value.isValueNode() && !value.isNull() ? value.asString().strip() : "";
  }
}
