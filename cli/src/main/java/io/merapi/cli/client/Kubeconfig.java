package io.merapi.cli.client;

import io.merapi.cli.document.Json;
import io.merapi.cli.document.YamlReader;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Terminal;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The cluster, user and namespace that kubectl would choose. */
public final class Kubeconfig {
  private static final Path SERVICE_ACCOUNT =
      Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

  private final Section cluster;
  private final Section user;
  private final String server;
  private final String namespace;

  private Kubeconfig(Section cluster, Section user, String server, String namespace) {
    this.cluster = cluster;
    this.user = user;
    this.server = server.isEmpty() ? cluster.text("server") : server;
    this.namespace = namespace;
  }

  /** The first three are the user's flags, and empty where not given. */
  public static Kubeconfig load(String file, String context, String server, Terminal terminal) {
    List<Path> files = file.isEmpty() ? usualFiles(terminal) : List.of(Path.of(file));
    List<Section> configs =
        files.stream()
            .filter(each -> !file.isEmpty() || Files.exists(each))
            .flatMap(each -> read(each).stream())
            .toList();
    Optional<String> chosen =
        Stream.concat(
                Stream.of(context), configs.stream().map(each -> each.text("current-context")))
            .filter(name -> !name.isEmpty())
            .findFirst();
    if (chosen.isPresent()) {
      Section found = find(configs, "context", chosen.get());
      String user = found.text("user");
      return new Kubeconfig(
          find(configs, "cluster", found.text("cluster")),
          user.isEmpty() ? Section.EMPTY : find(configs, "user", user),
          server,
          found.text("namespace"));
    }
    if (!server.isEmpty()) {
      return new Kubeconfig(Section.EMPTY, Section.EMPTY, server, "");
    }
    if (file.isEmpty() && !terminal.variable("KUBERNETES_SERVICE_HOST").isEmpty()) {
      return ofPod(terminal, SERVICE_ACCOUNT);
    }
    throw new Failure(
        Exit.NO_CLUSTER,
        "no cluster to use: there is no current context in %s; give --kubeconfig or --context"
            .formatted(files.stream().map(Path::toString).collect(Collectors.joining(" or "))));
  }

  static Kubeconfig ofPod(Terminal terminal, Path account) {
    String host = terminal.variable("KUBERNETES_SERVICE_HOST");
    var files =
        new Section(
            Json.object()
                .put("certificate-authority", "ca.crt")
                .put("tokenFile", "token")
                .put("namespace", "namespace"),
            account);
    String server =
        "https://%s:%s"
            .formatted(
                host.contains(":") ? "[" + host + "]" : host,
                terminal.variable("KUBERNETES_SERVICE_PORT"));
    return new Kubeconfig(files, files, server, files.file("namespace").orElse("").strip());
  }

  /** Empty if the context names none. */
  public String namespace() {
    return namespace;
  }

  boolean mentionsTls() {
    return cluster.isSet("insecure-skip-tls-verify")
        || cluster.content("certificate-authority").isPresent()
        || user.content("client-certificate").isPresent();
  }

  Section cluster() {
    return cluster;
  }

  Section user() {
    return user;
  }

  String server() {
    return server;
  }

  private static List<Path> usualFiles(Terminal terminal) {
    String listed = terminal.variable("KUBECONFIG");
    if (listed.isEmpty()) {
      String home = terminal.environment().getOrDefault("HOME", System.getProperty("user.home"));
      return List.of(Path.of(home, ".kube", "config"));
    }
    return Stream.of(listed.split(File.pathSeparator))
        .filter(name -> !name.isEmpty())
        .map(Path::of)
        .toList();
  }

  private static Optional<Section> read(Path file) {
    try {
      return new YamlReader(_ -> true, _ -> {})
          .read(Files.readAllBytes(file)).stream()
              .findFirst()
              .map(config -> new Section(config, file.toAbsolutePath().resolveSibling("")));
    } catch (IOException | IllegalArgumentException failure) {
      throw new Failure(Exit.NO_CLUSTER, "cannot read the kubeconfig " + file, failure);
    }
  }

  /** The first file that has the name counts. */
  private static Section find(List<Section> configs, String sort, String name) {
    for (Section config : configs) {
      for (JsonNode entry : Json.list(config.fields(), sort + "s")) {
        if (Json.text(entry, "name").equals(name)) {
          return new Section(entry.path(sort), config.folder());
        }
      }
    }
    throw new Failure(Exit.NO_CLUSTER, "the kubeconfig has no %s \"%s\"".formatted(sort, name));
  }
}
