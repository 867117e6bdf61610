package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Location;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** A command for one object in a namespace. */
abstract class NamedAction extends NamespacedAction {
  final Kind kind;

  @Option(
      names = {"-N", "--name"},
      paramLabel = "NAME",
      description = "The object's name.")
  String name = "";

  @Parameters(arity = "0..1", paramLabel = "NAME", description = "The same as --name.")
  String word = "";

  NamedAction(Kind kind) {
    this.kind = kind;
  }

  boolean isNamed() {
    return !either(name, word).isEmpty();
  }

  String name() {
    return required(either(name, word), kind);
  }

  Location location(Session session) {
    String chosen = name();
    return kind.in(namespace(session)).below(chosen);
  }

  JsonNode fetch(Session session) {
    Location location = location(session);
    return session.api().get(location);
  }
}
