package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import io.merapi.cli.document.YamlWriter;
import io.merapi.cli.snapshot.Snapshot;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import java.net.HttpURLConnection;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
    description =
        "Print what vcctl simulate needs of a cluster, with no secrets, environment or commands.")
final class TakeSnapshot extends ClusterAction {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "json or yaml. Default: json.")
  Output.Format format = Output.Format.JSON;

  @Override
  Exit run(Session session) {
    if (format != Output.Format.JSON && format != Output.Format.YAML) {
      throw badInput("--output must be json or yaml");
    }
    JsonNode snapshot =
        Snapshot.of(kind -> all(session, kind), session.terminal().clock().instant());
    session
        .terminal()
        .print(format == Output.Format.JSON ? Json.pretty(snapshot) : YamlWriter.write(snapshot));
    return Exit.DONE;
  }

  /** A kind that the cluster does not serve has no objects. */
  private static List<JsonNode> all(Session session, Kind kind) {
    try {
      return session.api().list(kind.everywhere());
    } catch (Failure failure) {
      if (failure.status() == HttpURLConnection.HTTP_NOT_FOUND) {
        return List.of();
      }
      throw failure;
    }
  }
}
