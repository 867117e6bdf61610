package io.merapi.discovery.node;

import io.merapi.discovery.reader.BadInputException;
import io.merapi.discovery.reader.Lldp;
import io.merapi.discovery.reader.Neighbour;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** The annotation in which a node lists its LLDP neighbours, as JSON. */
public final class Neighbours {
  private Neighbours() {}

  /** The same neighbours give the same text, in any order. */
  static String format(Collection<Neighbour> neighbours) {
    return JsonMapper.shared()
        .writeValueAsString(
            neighbours.stream()
                .distinct()
                .sorted(Comparator.comparing(Neighbour::toString))
                .toList());
  }

  /** A damaged annotation lists none, so that one node cannot spoil the tree of all. */
  public static List<Neighbour> parse(String text) {
    try {
      return Lldp.published(text);
    } catch (BadInputException _) {
      return List.of();
    }
  }
}
