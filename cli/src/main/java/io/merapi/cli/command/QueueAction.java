package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Location;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A command for one queue. As in Volcano, -n is its name. */
abstract class QueueAction extends ClusterAction {
  static final String OPEN = "OpenQueue";
  static final String CLOSE = "CloseQueue";
  private static final int MOST_WEIGHT = 65535;

  @Option(
      names = {"-n", "--name"},
      paramLabel = "NAME",
      description = "The queue's name.")
  String name = "";

  @Parameters(arity = "0..1", paramLabel = "NAME", description = "The same as --name.")
  String word = "";

  Location location() {
    return Kind.QUEUE.everywhere().below(required(either(name, word), Kind.QUEUE));
  }

  static ObjectNode withWeight(ObjectNode queue, int weight) {
    if (weight < 1 || weight > MOST_WEIGHT) {
      throw badInput("give a --weight from 1 to " + MOST_WEIGHT);
    }
    queue.putObject("spec").put("weight", weight);
    return queue;
  }

  static void command(Session session, String action, JsonNode queue) {
    session.command(action, queue, "default");
  }
}
