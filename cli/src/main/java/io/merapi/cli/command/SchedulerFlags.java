package io.merapi.cli.command;

import io.merapi.cli.client.ReadApi;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** The flags of a command that asks the scheduler itself. */
final class SchedulerFlags {
  @Option(
      names = "--scheduler-name",
      paramLabel = "NAME",
      description =
          "Which Merapi to ask, by the first of its schedulerNames. Default: volcano, or the only one.")
  @Nullable String name;

  ReadApi connect(Session session) {
    return new ReadApi(session.api(), name, session.terminal());
  }

  /** Fails if the user may not see the first of these kinds, and warns of the others. */
  JsonNode overview(Session session, String needed, String... wanted) {
    JsonNode overview = connect(session).get("overview", Map.of());
    List<String> hidden = Json.list(overview, "hidden").stream().map(Json::text).toList();
    String refusal = "user " + Json.text(overview, "user") + " may not list ";
    if (hidden.contains(needed)) {
      throw new Failure(Exit.FAILED, refusal + needed);
    }
    Stream.of(wanted)
        .filter(hidden::contains)
        .forEach(
            kind -> session.terminal().warn(refusal + kind + " everywhere, so some are not shown"));
    return overview;
  }
}
