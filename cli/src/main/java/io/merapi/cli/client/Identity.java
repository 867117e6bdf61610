package io.merapi.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Terminal;
import java.net.URLEncoder;
import java.util.function.BiConsumer;
import okhttp3.Credentials;
import okhttp3.Headers;
import tools.jackson.databind.JsonNode;

/**
 * What proves who the user is. The certificate and its key are PEM, and empty if there are none.
 */
record Identity(Headers headers, String certificate, String key) {
  static Identity withoutSecrets(Kubeconfig config) {
    return new Identity(impersonation(config.user()).build(), "", "");
  }

  /** Reads the files, and runs the plugin, anew each time. */
  static Identity of(Kubeconfig config, Terminal terminal) {
    Section user = config.user();
    String token = user.file("tokenFile").orElse(user.text("token")).strip();
    String certificate = user.content("client-certificate").orElse("");
    String key = user.content("client-key").orElse("");
    String name = user.text("username");
    if (token.isEmpty() && certificate.isEmpty() && name.isEmpty()) {
      if (user.fields().hasNonNull("exec")) {
        JsonNode status = new ExecPlugin(config).run(terminal);
        token = Json.text(status, "token");
        certificate = Json.text(status, "clientCertificateData");
        key = Json.text(status, "clientKeyData");
      } else if (user.fields().hasNonNull("auth-provider")) {
        token = providedToken(user);
      }
    }
    var headers = impersonation(user);
    if (token.chars().anyMatch(character -> character < ' ' || character > '~')) {
      throw new Failure(Exit.NO_CLUSTER, "the user's token has a character that no token may have");
    } else if (!token.isEmpty()) {
      headers.add("Authorization", "Bearer " + token);
    } else if (!name.isEmpty()) {
      headers.add("Authorization", Credentials.basic(name, user.text("password"), UTF_8));
    }
    return new Identity(headers.build(), certificate, key);
  }

  private static String providedToken(Section user) {
    String token = user.text("auth-provider", "config", "id-token");
    if (token.isEmpty()) {
      throw new Failure(
          Exit.NO_CLUSTER,
          "the kubeconfig's auth-provider %s has no id-token; run kubectl once, or use an exec plugin"
              .formatted(user.text("auth-provider", "name")));
    }
    return token;
  }

  private static Headers.Builder impersonation(Section user) {
    var headers = new Headers.Builder();
    BiConsumer<String, JsonNode> add =
        (header, value) -> {
          if (!Json.text(value).isEmpty()) {
            headers.addUnsafeNonAscii("Impersonate-" + header, Json.text(value));
          }
        };
    add.accept("User", user.fields().path("as"));
    add.accept("Uid", user.fields().path("as-uid"));
    user.fields().path("as-groups").forEach(group -> add.accept("Group", group));
    user.fields()
        .path("as-user-extra")
        .forEachEntry((key, values) ->
            values.forEach(value -> add.accept("Extra-" + URLEncoder.encode(key, UTF_8), value)));
    return headers;
  }
}
