package io.merapi.cli.command;

import io.merapi.cli.insight.Tops;
import io.merapi.cli.terminal.Exit;
import java.util.Locale;
import java.util.function.BiFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Show what the queues, nodes or GPUs hold, by requests.")
final class Top extends ClusterAction {
  @Parameters(paramLabel = "WHAT", description = "queues, nodes or gpus.")
  String what = "";

  @Option(names = "--no-headers", description = "Leave out the titles.")
  boolean untitled;

  @Mixin DataOutput output = new DataOutput();
  @Mixin SchedulerFlags scheduler = new SchedulerFlags();

  @Override
  Exit run(Session session) {
    session
        .terminal()
        .print(
            switch (what.toLowerCase(Locale.ROOT)) {
              case "queues", "queue" ->
                  show(scheduler.overview(session, "queues"), Tops::queues, "queues");
              case "nodes", "node" ->
                  show(scheduler.overview(session, "nodes"), Tops::nodes, "nodes", "jobs");
              case "gpus", "gpu" ->
                  show(
                      scheduler.overview(session, "nodes", "podgroups"),
                      Tops::gpus,
                      "nodes",
                      "jobs");
              default ->
                  throw badInput("cannot show %s: give queues, nodes or gpus".formatted(what));
            });
    return Exit.DONE;
  }

  private String show(
      JsonNode overview, BiFunction<Tops, Boolean, String> table, String... fields) {
    return output.isData()
        ? output.of(((ObjectNode) overview).retain(fields))
        : table.apply(new Tops(overview), !untitled);
  }
}
