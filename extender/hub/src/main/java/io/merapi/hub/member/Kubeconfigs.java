package io.merapi.hub.member;

import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * Reads a member's kubeconfig. Whoever writes one must not get to run programs in the hub or to
 * read its files, so only known fields pass. A refusal is an {@link IllegalArgumentException},
 * which quotes no value.
 */
public final class Kubeconfigs {
  private static final Set<String> COMMANDS = Set.of("exec", "auth-provider");
  private static final Set<String> FILES =
      Set.of("tokenFile", "client-certificate", "client-key", "certificate-authority");
  private static final Set<String> OF_A_CLUSTER =
      Set.of(
          "server",
          "certificate-authority-data",
          "tls-server-name",
          "insecure-skip-tls-verify",
          "disable-compression",
          "extensions");
  private static final Set<String> OF_A_USER =
      Set.of("token", "client-certificate-data", "client-key-data", "extensions");

  private Kubeconfigs() {}

  /** Of its current context. */
  public static Access read(byte[] content) {
    return read(content, "");
  }

  /** Of a context, or of the current one if that is empty. */
  static Access read(byte[] content, String contextName) {
    Map<?, ?> file = parse(content);
    Map<?, ?> context = contextOf(file, contextName);
    return accessTo(
        serverOf(entry(file, "cluster", text(context, "cluster"))),
        entry(file, "user", text(context, "user")));
  }

  /** Takes the fields of a kubeconfig's cluster. */
  static Access.Server serverOf(Map<?, ?> cluster) {
    requireKnown(cluster, OF_A_CLUSTER);
    String url = text(cluster, "server");
    URI uri;
    try {
      uri = new URI(url);
    } catch (URISyntaxException _) {
      uri = null;
    }
    if (uri == null
        || !"https".equals(uri.getScheme())
        || uri.getHost() == null
        || uri.getUserInfo() != null
        || uri.getQuery() != null
        || uri.getFragment() != null) {
      throw new IllegalArgumentException("its server must be such as https://HOST:PORT");
    }
    return new Access.Server(
        url,
        data(cluster, "certificate-authority-data"),
        text(cluster, "tls-server-name"),
        Boolean.TRUE.equals(cluster.get("insecure-skip-tls-verify")));
  }

  /** Takes the fields of a kubeconfig's user. */
  static Access accessTo(Access.Server server, Map<?, ?> user) {
    requireKnown(user, OF_A_USER);
    Access access =
        new Access(
            server,
            text(user, "token"),
            data(user, "client-certificate-data"),
            data(user, "client-key-data"));
    if (!access.token().matches("\\p{Graph}*")) {
      throw new IllegalArgumentException("its token has white space or control characters in it");
    }
    if (access.certificate().isEmpty() != access.key().isEmpty()
        || (access.token().isEmpty() && access.key().isEmpty())) {
      throw new IllegalArgumentException(
          "it needs a token, or both client-certificate-data and client-key-data");
    }
    return access;
  }

  private static Map<?, ?> parse(byte[] content) {
    Object document;
    try {
      LoadSettings settings =
          LoadSettings.builder()
              .setSchema(new CoreSchema())
              .setMaxAliasesForCollections(16)
              .build();
      document = new Load(settings).loadFromInputStream(new ByteArrayInputStream(content));
    } catch (RuntimeException | StackOverflowError failure) {
      // The parser's own words quote the file.
      Matcher line =
          Pattern.compile("line ([0-9]+), column").matcher(String.valueOf(failure.getMessage()));
      throw new IllegalArgumentException(
          "its kubeconfig is malformed" + (line.find() ? " near line " + line.group(1) : ""));
    }
    if (document instanceof Map<?, ?> file) {
      return file;
    }
    throw new IllegalArgumentException("its kubeconfig is empty, or no YAML map");
  }

  private static Map<?, ?> contextOf(Map<?, ?> file, String given) {
    String name = given.isEmpty() ? text(file, "current-context") : given;
    if (name.isEmpty()) {
      throw new IllegalArgumentException("its kubeconfig has no current-context");
    }
    return entry(file, "context", name);
  }

  private static Map<?, ?> entry(Map<?, ?> file, String kind, String name) {
    if (file.get(kind + "s") instanceof List<?> entries) {
      for (Object entry : entries) {
        if (entry instanceof Map<?, ?> named
            && name.equals(text(named, "name"))
            && named.get(kind) instanceof Map<?, ?> fields) {
          return fields;
        }
      }
    }
    throw new IllegalArgumentException("its kubeconfig lacks the %s that it names".formatted(kind));
  }

  private static void requireKnown(Map<?, ?> fields, Set<String> known) {
    fields.forEach((key, value) -> {
      String name =
          key instanceof String word && word.matches("[A-Za-z-]{1,32}") ? word : "a field";
      if (value == null || value.equals("") || known.contains(name)) {
        return;
      }
      throw new IllegalArgumentException(
          COMMANDS.contains(name)
              ? "%s is refused, as it would run a command in the hub: give a token or a certificate"
                  .formatted(name)
              : FILES.contains(name)
                  ? "%s is refused, as it would read a file of the hub: put the content in its place"
                      .formatted(name)
                  : name + " is not supported in a member's kubeconfig");
    });
  }

  private static String text(Map<?, ?> fields, String name) {
    return switch (fields.get(name)) {
      case null -> "";
      case Map<?, ?> _, Collection<?> _ ->
          throw new IllegalArgumentException(name + " must be text");
      case Object value -> value.toString().strip();
    };
  }

  private static String data(Map<?, ?> fields, String name) {
    String text = text(fields, name).replaceAll("\\s", "");
    try {
      if (text.isEmpty()
          || new String(Base64.getDecoder().decode(text), StandardCharsets.ISO_8859_1)
              .contains("-----BEGIN ")) {
        return text;
      }
    } catch (IllegalArgumentException _) {
      // The words below cover it.
    }
    throw new IllegalArgumentException(name + " must be PEM, in Base64");
  }
}
