package io.merapi.server.load;

import java.io.IOException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads the JSON of a monitoring system, of which nothing can be taken for granted. */
final class Replies {
  private Replies() {}

  static JsonNode parse(byte[] body) throws IOException {
    try {
      JsonNode reply = JsonMapper.shared().readTree(body);
      if (!reply.isObject()) {
        throw new IOException(
            body.length == 0 ? "its reply is empty" : "its reply is not a JSON object");
      }
      return reply;
    } catch (JacksonException failure) {
      throw new IOException("its reply is not JSON", failure);
    }
  }

  static JsonNode listAt(JsonNode reply, String pointer) throws IOException {
    JsonNode list = reply.at(pointer);
    if (!list.isArray()) {
      throw new IOException("its reply has no list at " + pointer);
    }
    return list;
  }

  static String textOf(JsonNode value) {
    return value.isValueNode() && !value.isNull() ? value.asString() : "";
  }

  /** NaN for whatever is not a number, or the text of one. */
  static double numberOf(JsonNode value) {
    try {
      return Double.parseDouble(textOf(value));
    } catch (NumberFormatException _) {
      return Double.NaN;
    }
  }
}
