package io.merapi.cli.command;

import io.merapi.cli.client.Api;
import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Kubeconfig;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Terminal;
import java.time.Duration;
import picocli.CommandLine.Option;

/** A command that calls the API server. */
abstract class ClusterAction extends Action {
  private static final int TRACING = 6;

  @Option(
      names = {"-k", "--kubeconfig"},
      paramLabel = "FILE",
      description = "Default: KUBECONFIG, else ~/.kube/config, else the pod's own account.")
  String kubeconfig = "";

  @Option(
      names = "--context",
      paramLabel = "NAME",
      description = "The kubeconfig's context to use, with its namespace.")
  String context = "";

  @Option(
      names = {"-s", "--master", "--server"},
      paramLabel = "URL",
      description = "The API server, in place of the context's.")
  String server = "";

  @Option(
      names = "--request-timeout",
      paramLabel = "DURATION",
      description = "How long the server may be silent. Default: 1m.")
  String requestTimeout = "1m";

  @Option(
      names = {"-v", "--v"},
      paramLabel = "LEVEL",
      description = "From 6 on, tell of each request.")
  int verbosity;

  /** Volcano's commands take these for a log that they hardly write. */
  @Option(
      names = {"--vmodule", "--log-flush-frequency"},
      hidden = true)
  String unusedLogSetting = "";

  @Override
  public final Exit run(Terminal terminal) throws InterruptedException {
    Duration timeout = duration("--request-timeout", requestTimeout);
    return run(
        new Session(
            terminal,
            () -> Kubeconfig.load(kubeconfig, context, server, terminal),
            config -> new Api(config, terminal, timeout, verbosity >= TRACING)));
  }

  abstract Exit run(Session session) throws InterruptedException;

  /** The name that a flag or a bare word gives, which may be none. */
  static String either(String flag, String word) {
    if (!flag.isEmpty() && !word.isEmpty() && !flag.equals(word)) {
      throw badInput("give one name, not both %s and %s".formatted(flag, word));
    }
    return flag.isEmpty() ? word : flag;
  }

  static String required(String name, Kind kind) {
    if (name.isEmpty()) {
      throw badInput("give the name of the " + kind.singular() + ", with --name");
    }
    return name;
  }
}
