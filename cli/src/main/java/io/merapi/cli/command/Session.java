package io.merapi.cli.command;

import io.merapi.cli.client.Api;
import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Kubeconfig;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Terminal;
import io.merapi.cli.terminal.Times;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One run of a command. It connects only when asked, so that bad input is reported first. */
final class Session {
  private final Terminal terminal;
  private final Supplier<Kubeconfig> loader;
  private final Function<Kubeconfig, Api> connector;
  private @Nullable Kubeconfig config;
  private @Nullable Api api;

  Session(Terminal terminal, Supplier<Kubeconfig> loader, Function<Kubeconfig, Api> connector) {
    this.terminal = terminal;
    this.loader = loader;
    this.connector = connector;
  }

  Terminal terminal() {
    return terminal;
  }

  Times times() {
    return new Times(terminal.clock());
  }

  synchronized Kubeconfig config() {
    if (config == null) {
      config = loader.get();
    }
    return config;
  }

  synchronized Api api() {
    if (api == null) {
      api = connector.apply(config());
    }
    return api;
  }

  /** Asks the controller of a job or a queue to act on it. */
  void command(String action, JsonNode object, String namespace) {
    ObjectNode target =
        Json.object()
            .put("apiVersion", Json.text(object, "apiVersion"))
            .put("kind", Json.text(object, "kind"))
            .put("name", Json.name(object))
            .put("uid", Json.uid(object))
            .put("controller", true);
    ObjectNode command = Kind.COMMAND.blank().put("action", action).set("target", target);
    command
        .putObject("metadata")
        .put("generateName", Json.name(object) + "-" + action.toLowerCase(Locale.ROOT) + "-")
        .putArray("ownerReferences")
        .add(target);
    api().create(Kind.COMMAND.in(namespace), command);
  }
}
