package io.merapi.cli.command;

import io.merapi.cli.insight.Tops;
import io.merapi.cli.terminal.Exit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Show the tree of HyperNodes, with their GPUs and jobs.")
final class ShowTopology extends ClusterAction {
  @Option(names = "--nodes", description = "List each node under its HyperNode too.")
  boolean withNodes;

  @Option(names = "--no-headers", description = "Leave out the titles.")
  boolean untitled;

  @Mixin DataOutput output = new DataOutput();
  @Mixin SchedulerFlags scheduler = new SchedulerFlags();

  @Override
  Exit run(Session session) {
    JsonNode overview = scheduler.overview(session, "hypernodes", "nodes", "podgroups");
    session
        .terminal()
        .print(
            output.isData()
                ? output.of(((ObjectNode) overview).retain("hyperNodes", "nodes", "jobs"))
                : new Tops(overview).topology(withNodes, !untitled));
    return Exit.DONE;
  }
}
