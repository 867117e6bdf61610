package io.merapi.server;

import java.util.Optional;

/** One key of a ConfigMap, in which something outlasts a restart. */
public interface Shelf {
  Optional<String> read();

  void write(String text);

  void warn(String reason, String message);
}
