package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import io.merapi.cli.insight.HubText;
import io.merapi.cli.terminal.Exit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "At a hub, show where the parts of Jobs and HyperJobs are.")
final class PartList extends NamespacedAction {
  private static final Kind DISPATCH = new Kind("merapi.io/v1alpha1", "Dispatch");

  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      description = "Only those of this Job or HyperJob.")
  String workload = "";

  @Option(names = "--member", paramLabel = "NAME", description = "Only those in this member.")
  String member = "";

  @Option(
      names = {"-A", "--all-namespaces"},
      description = "List in all namespaces.")
  boolean everywhere;

  @Option(names = "--no-headers", description = "Leave out the titles.")
  boolean untitled;

  @Mixin DataOutput output = new DataOutput();

  @Override
  Exit run(Session session) {
    boolean all = everywhere || namespace(session).isEmpty();
    ObjectNode answer = Json.object();
    ArrayNode parts = answer.putArray("parts");
    for (JsonNode dispatch :
        session.api().list(all ? DISPATCH.everywhere() : DISPATCH.in(namespace(session)))) {
      String[] kindAndName = Json.name(dispatch).split("-", 2);
      if (kindAndName.length == 2 && (workload.isEmpty() || workload.equals(kindAndName[1]))) {
        Json.list(dispatch, "spec", "parts").stream()
            .filter(part -> member.isEmpty() || member.equals(Json.text(part, "member")))
            .forEach(part ->
                parts
                    .addObject()
                    .put("namespace", Json.namespace(dispatch))
                    .put("workload", String.join("/", kindAndName))
                    .setAll((ObjectNode) part));
      }
    }
    session
        .terminal()
        .print(
            output.isData()
                ? output.of(answer)
                : HubText.parts(Json.list(answer, "parts"), all, !untitled, session.times()));
    return Exit.DONE;
  }
}
