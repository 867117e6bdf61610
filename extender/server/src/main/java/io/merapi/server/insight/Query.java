package io.merapi.server.insight;

import java.util.Map;

/** One call of the read API, in the form in which a standby passes it on. The body may be empty. */
public record Query(String token, String path, Map<String, String> parameters, String body) {
  /** Empty if it is not given. */
  String parameter(String name) {
    return parameters.getOrDefault(name, "");
  }

  @Override
  public String toString() {
    return path;
  }
}
