package io.merapi.hub.member;

import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.merapi.api.hub.Room;
import io.merapi.api.hub.Trial;
import io.merapi.api.schema.Absent;
import io.merapi.kube.Clients;
import io.merapi.kube.Serialization;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** The calls to one member: its API server, and through that its read API. */
final class Link implements AutoCloseable {
  private static final Duration FOR_WRITES = Duration.ofSeconds(15);
  private static final Duration FOR_QUESTIONS = Duration.ofSeconds(5);
  private static final Duration TOKEN_LIFE = Duration.ofMinutes(10);
  private static final int LONGEST_REFUSAL = 300;

  private final Access access;
  private final KubernetesClient client;
  private final KubernetesClient hasty;
  private final String announcementName;
  private volatile Map<String, String> announcement = Map.of();
  private volatile String identity = "";
  private final Supplier<String> borrowedToken =
      Suppliers.memoizeWithExpiration(this::borrowToken, TOKEN_LIFE.dividedBy(2));

  /** Throws for certificates or a key that cannot be read. */
  Link(Access access, String schedulerName) {
    this.access = access;
    client = Clients.open(access.toConfig(), FOR_WRITES);
    hasty = Clients.withoutRetries(client, FOR_QUESTIONS);
    announcementName = "merapi-" + schedulerName;
  }

  KubernetesClient client() {
    return client;
  }

  /** Throws unless the API server answers. It also learns where the member's Merapi does. */
  void probe() {
    ConfigMap found =
        hasty.configMaps().inNamespace("kube-public").withName(announcementName).get();
    identity = found == null ? "" : found.getMetadata().getUid();
    announcement = found == null ? Map.of() : Absent.asEmpty(found.getData());
  }

  boolean leadsToTheClusterOf(@Nullable Link other) {
    return other != null && !identity.isEmpty() && identity.equals(other.identity);
  }

  Room room() {
    return call("room", null, Room.class);
  }

  Trial.Reply ask(Trial trial) {
    return call("trial", trial, Trial.Reply.class);
  }

  @Override
  public void close() {
    client.close();
  }

  private <T> T call(String path, @Nullable Object body, Class<T> type) {
    if (announcement.isEmpty()) {
      throw new IllegalStateException(
          "it has no ConfigMap kube-public/%s: install Merapi with the hub's scheduler name and dashboard.enabled"
              .formatted(announcementName));
    }
    HttpRequest.Builder request =
        client
            .getHttpClient()
            .newHttpRequestBuilder()
            .uri(root() + "/api/v1/" + path)
            .header(
                "X-Merapi-Token", access.token().isEmpty() ? borrowedToken.get() : access.token())
            .timeout(FOR_QUESTIONS.toMillis(), TimeUnit.MILLISECONDS);
    if (body != null) {
      request.post("application/json", Serialization.shared().asJson(body));
    }
    HttpResponse<byte[]> response =
        client.getHttpClient().sendAsync(request.build(), byte[].class).join();
    if (!response.isSuccessful()) {
      String words = new String(response.body(), StandardCharsets.UTF_8).strip();
      throw new IllegalStateException(
          "HTTP status %d: %s"
              .formatted(response.code(), Ascii.truncate(words, LONGEST_REFUSAL, "...")));
    }
    return Serialization.shared().convertValue(JsonMapper.shared().readTree(response.body()), type);
  }

  /** As for vcctl, no ConfigMap can send a token to another host than the API server's. */
  private String root() {
    URI direct = URI.create(announcement.getOrDefault("url", ""));
    String host = URI.create(access.server().url()).getHost();
    if (host.equals(direct.getHost())
        && ("https".equals(direct.getScheme()) || host.matches("localhost|127(\\.\\d+){3}"))) {
      return direct.toString().replaceFirst("/$", "");
    }
    return "%sapi/v1/namespaces/%s/services/https:%s:dashboard/proxy"
        .formatted(
            client.getMasterUrl(), announcement.get("namespace"), announcement.get("service"));
  }

  /** A client certificate proves nothing beyond the API server. */
  private String borrowToken() {
    return hasty
        .serviceAccounts()
        .inNamespace(announcement.get("namespace"))
        .withName(announcement.get("viewer"))
        .tokenRequest(
            new TokenRequestBuilder()
                .withNewSpec()
                .withExpirationSeconds(TOKEN_LIFE.toSeconds())
                .endSpec()
                .build())
        .getStatus()
        .getToken();
  }
}
