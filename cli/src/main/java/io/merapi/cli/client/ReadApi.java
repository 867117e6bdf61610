package io.merapi.cli.client;

import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Terminal;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Calls the extender's read API, which the chart announces in a public ConfigMap: through the API
 * server's proxy, unless the user names a URL.
 */
public final class ReadApi {
  private static final Kind CONFIG_MAP = new Kind("v1", "ConfigMap");
  private static final Kind SERVICE = new Kind("v1", "Service");
  private static final Kind SERVICE_ACCOUNT = new Kind("v1", "ServiceAccount");
  private static final String PUBLIC = "kube-public";
  private static final int TOKEN_SECONDS = 600;

  private final Api api;
  private final JsonNode announcement;
  private final @Nullable HttpUrl direct;
  private final String token;

  /** With no name, it is that of volcano, or else the only one. */
  public ReadApi(Api api, @Nullable String schedulerName, Terminal terminal) {
    this.api = api;
    announcement = find(api, schedulerName).path("data");
    direct = directUrl(terminal.variable("VCCTL_DASHBOARD_URL"));
    // It is no flag, as others can read a command line.
    String given = terminal.variable("VCCTL_TOKEN").strip();
    token = given.isEmpty() ? api.bearerToken().orElseGet(this::viewersToken) : given;
  }

  /** Those whose pods it plans. */
  public List<String> schedulerNames() {
    return List.of(Json.text(announcement, "schedulerNames").split(","));
  }

  public JsonNode get(String path, Map<String, String> parameters) {
    return call(path, parameters, null);
  }

  public JsonNode post(String path, JsonNode body) {
    return call(path, Map.of(), body);
  }

  private JsonNode call(String path, Map<String, String> parameters, @Nullable JsonNode body) {
    HttpUrl.Builder url =
        (direct == null ? proxy() : direct).newBuilder().addPathSegments("api/v1/" + path);
    parameters.forEach(url::addQueryParameter);
    Api.Answer answer = api.relay(url.build(), direct == null, token, body);
    JsonNode content = parse(answer.body());
    if (answer.status() == HttpURLConnection.HTTP_OK && content.isObject()) {
      return content;
    }
    // The extender refuses in plain words, and the API server's proxy with a Status.
    String words =
        content.has("message")
            ? Json.text(content, "message")
            : answer.body().lines().findFirst().orElse("");
    Exit exit =
        switch (content.isObject() ? 0 : answer.status()) {
          case HttpURLConnection.HTTP_BAD_REQUEST, HttpURLConnection.HTTP_ENTITY_TOO_LARGE ->
              Exit.BAD_INPUT;
          case HttpURLConnection.HTTP_FORBIDDEN -> Exit.FAILED;
          case HttpURLConnection.HTTP_NOT_FOUND -> Exit.NOT_FOUND;
          default -> Exit.NO_CLUSTER;
        };
    throw new Failure(
        exit,
        exit == Exit.NO_CLUSTER
            ? "cannot ask the scheduler (HTTP status %d): %s".formatted(answer.status(), words)
            : words);
  }

  private HttpUrl proxy() {
    String service = "https:%s:dashboard".formatted(Json.text(announcement, "service"));
    return api.urlOf(
        SERVICE.in(Json.text(announcement, "namespace")).below(service).below("proxy"));
  }

  /** No ConfigMap can send a token to another host than the API server's. */
  private @Nullable HttpUrl directUrl(String given) {
    HttpUrl url = HttpUrl.parse(given.isEmpty() ? Json.text(announcement, "url") : given);
    if (given.isEmpty() && (url == null || !url.host().equals(proxy().host()))) {
      return null;
    }
    if (url == null || !(url.isHttps() || url.host().matches("localhost|127(\\.\\d+){3}|::1"))) {
      throw new Failure(
          Exit.BAD_INPUT,
          "cannot call the scheduler at %s: a token is sent only by HTTPS or on loopback"
              .formatted(url == null ? given : url));
    }
    return url;
  }

  /**
   * A client certificate proves nothing beyond the API server. An administrator can borrow an
   * account.
   */
  private String viewersToken() {
    String account = Json.text(announcement, "viewer");
    ObjectNode request = new Kind("authentication.k8s.io/v1", "TokenRequest").blank();
    request.putObject("spec").put("expirationSeconds", TOKEN_SECONDS);
    try {
      Location tokens =
          SERVICE_ACCOUNT.in(Json.text(announcement, "namespace")).below(account).below("token");
      return Json.text(api.create(tokens, request), "status", "token");
    } catch (Failure refusal) {
      if (refusal.status() != HttpURLConnection.HTTP_FORBIDDEN) {
        throw refusal;
      }
      throw new Failure(
          Exit.FAILED,
          "the scheduler knows callers by a token, and your kubeconfig has none of your own: set VCCTL_TOKEN, as from \"kubectl create token ACCOUNT\"");
    }
  }

  /** An administrator need not know the scheduler's name where there is only one. */
  private static JsonNode find(Api api, @Nullable String given) {
    String schedulerName = given == null ? "volcano" : given;
    try {
      return api.get(CONFIG_MAP.in(PUBLIC).below("merapi-" + schedulerName));
    } catch (Failure failure) {
      if (!isAbsence(failure)) {
        throw failure;
      }
    }
    List<JsonNode> all = List.of();
    try {
      all = api.list(CONFIG_MAP.in(PUBLIC).with("labelSelector", "app.kubernetes.io/name=merapi"));
    } catch (Failure failure) {
      if (!isAbsence(failure)) {
        throw failure;
      }
    }
    if (all.size() != 1 || given != null) {
      throw new Failure(
          Exit.NO_CLUSTER,
          "there is no ConfigMap %s/merapi-%s to say where the scheduler answers: give --scheduler-name, or turn on the chart's dashboard.enabled"
              .formatted(PUBLIC, schedulerName));
    }
    return all.getFirst();
  }

  private static boolean isAbsence(Failure failure) {
    return failure.exit() == Exit.NOT_FOUND || failure.status() == HttpURLConnection.HTTP_FORBIDDEN;
  }

  private static JsonNode parse(String body) {
    try {
      return JsonMapper.shared().readTree(body);
    } catch (JacksonException _) {
      return JsonNodeFactory.instance.missingNode();
    }
  }
}
