package io.merapi.cli.client;

import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A path on the API server, with its query. */
public record Location(Kind kind, List<String> path, Map<String, String> query) {
  /** An object of this collection, or a part of this object. */
  public Location below(String name) {
    // These would address something else, such as the whole collection.
    if (name.isBlank() || name.equals(".") || name.equals("..") || name.contains("/")) {
      throw new Failure(Exit.BAD_INPUT, "\"%s\" cannot be a name".formatted(name));
    }
    return new Location(kind, Stream.concat(path.stream(), Stream.of(name)).toList(), query);
  }

  /** With one more parameter, unless its value is empty. */
  public Location with(String parameter, String value) {
    if (value.isEmpty()) {
      return this;
    }
    Map<String, String> more = new TreeMap<>(query);
    more.put(parameter, value);
    return new Location(kind, path, more);
  }

  /** This collection, narrowed to one object, as a watch needs it. */
  public Location only(String name) {
    return with("fieldSelector", "metadata.name=" + name);
  }
}
