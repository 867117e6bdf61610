package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Location;
import picocli.CommandLine.Option;

/** The flags that widen or narrow a listing. */
final class Scope {
  @Option(
      names = {"-A", "--all-namespaces"},
      description = "List in all namespaces.")
  boolean everywhere;

  @Option(
      names = {"-l", "--labels"},
      paramLabel = "SELECTOR",
      description = "Only those with these labels, as in team=vision,tier!=test.")
  String labels = "";

  /** As with Volcano, an empty namespace means all. */
  Location of(Kind kind, NamespacedAction action, Session session) {
    boolean all = everywhere || action.namespace(session).isEmpty();
    return (all ? kind.everywhere() : kind.in(action.namespace(session)))
        .with("labelSelector", labels);
  }
}
