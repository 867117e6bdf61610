package io.merapi.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Terminal;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Runs a user's credential plugin, which may talk with the user meanwhile. */
final class ExecPlugin {
  private final Kubeconfig config;
  private final Section exec;

  ExecPlugin(Kubeconfig config) {
    this.config = config;
    exec = new Section(config.user().fields().path("exec"), config.user().folder());
  }

  /** The status of the ExecCredential that it prints. */
  JsonNode run(Terminal terminal) {
    boolean interactive =
        !exec.text("interactiveMode").equals("Never")
            && terminal.variable("VCCTL_INTERACTIVE").equals("true");
    if (!interactive && exec.text("interactiveMode").equals("Always")) {
      throw failure("needs a terminal");
    }
    JsonNode status;
    try {
      status = JsonMapper.shared().readTree(output(interactive)).path("status");
    } catch (JacksonException _) {
      // Jackson's message would quote the output, which may be a secret.
      throw failure("did not print JSON");
    }
    if (Json.text(status, "token").isEmpty() && Json.text(status, "clientKeyData").isEmpty()) {
      throw failure("gave neither a token nor a certificate");
    }
    return status;
  }

  private byte[] output(boolean interactive) {
    String command = exec.text("command");
    List<String> words = new ArrayList<>();
    words.add(command.contains("/") ? exec.folder().resolve(command).toString() : command);
    Json.list(exec.fields(), "args").forEach(argument -> words.add(Json.text(argument)));
    var builder =
        new ProcessBuilder(words)
            .redirectInput(interactive ? Redirect.INHERIT : Redirect.PIPE)
            .redirectError(Redirect.INHERIT);
    for (JsonNode variable : Json.list(exec.fields(), "env")) {
      builder.environment().put(Json.text(variable, "name"), Json.text(variable, "value"));
    }
    builder.environment().put("KUBERNETES_EXEC_INFO", request(interactive).toString());
    try {
      Process process = builder.start();
      process.getOutputStream().close();
      byte[] output = process.getInputStream().readAllBytes();
      if (process.waitFor() != 0) {
        throw failure("ended with code " + process.exitValue());
      }
      return output;
    } catch (IOException | InterruptedException _) {
      throw failure("cannot be run; is it installed? " + exec.text("installHint"));
    }
  }

  private ObjectNode request(boolean interactive) {
    ObjectNode request =
        Json.object().put("apiVersion", exec.text("apiVersion")).put("kind", "ExecCredential");
    ObjectNode spec = request.putObject("spec").put("interactive", interactive);
    if (exec.isSet("provideClusterInfo")) {
      Section cluster = config.cluster();
      ObjectNode told = spec.putObject("cluster").put("server", config.server());
      Stream.of("tls-server-name", "proxy-url")
          .filter(field -> !cluster.text(field).isEmpty())
          .forEach(field -> told.put(field, cluster.text(field)));
      told.put("insecure-skip-tls-verify", cluster.isSet("insecure-skip-tls-verify"));
      cluster
          .content("certificate-authority")
          .ifPresent(pem -> told.put("certificate-authority-data", pem.getBytes(UTF_8)));
      Json.list(cluster.fields(), "extensions").stream()
          .filter(each -> Json.text(each, "name").equals("client.authentication.k8s.io/exec"))
          .forEach(each -> told.set("config", each.path("extension")));
    }
    return request;
  }

  private Failure failure(String what) {
    return new Failure(
        Exit.NO_CLUSTER, "the credential plugin " + exec.text("command") + " " + what);
  }
}
