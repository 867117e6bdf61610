package io.merapi.cli.client;

import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import java.net.HttpURLConnection;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Puts the API server's refusals into words and exit codes. */
final class Refusal {
  private static final int MOST_QUOTED = 200;

  private Refusal() {}

  static Failure of(int code, String body, Kind kind, String server) {
    JsonNode status = status(body);
    String message = Json.text(status, "message");
    if (code == HttpURLConnection.HTTP_UNAUTHORIZED) {
      return new Failure(
          Exit.NO_CLUSTER,
          "the cluster at " + server + " does not accept your credentials; log in again");
    }
    if (code == HttpURLConnection.HTTP_NOT_FOUND) {
      if (kind.isCustom() && Json.text(status, "details", "name").isEmpty()) {
        return new Failure(
            Exit.NO_CLUSTER,
            "the cluster at %s lacks the CRD %s; install Merapi's chart"
                .formatted(server, kind.definition()));
      }
      if (!message.isEmpty()) {
        return new Failure(Exit.NOT_FOUND, message);
      }
    }
    if (message.isEmpty()) {
      String start = body.substring(0, Math.min(body.length(), MOST_QUOTED));
      message = "%s answered with HTTP status %d: %s".formatted(server, code, start);
    }
    if (code == HttpURLConnection.HTTP_INTERNAL_ERROR) {
      return Failure.passing(Exit.FAILED, message);
    }
    boolean unavailable =
        code > HttpURLConnection.HTTP_INTERNAL_ERROR || code == Api.TOO_MANY_REQUESTS;
    return new Failure(unavailable ? Exit.NO_CLUSTER : Exit.FAILED, message);
  }

  private static JsonNode status(String body) {
    try {
      return JsonMapper.shared().readTree(body);
    } catch (JacksonException _) {
      return Json.object();
    }
  }
}
