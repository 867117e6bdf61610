package io.merapi.cli.client;

import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.ConnectionSpec;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Calls the API server. Whatever goes wrong is a {@link Failure}. Any thread may call. */
public final class Api {
  static final int TOO_MANY_REQUESTS = 429;
  private static final int MOST_TRIES = 5;
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final String JSON = "application/json";
  private static final String TABLE = JSON + ";as=Table;v=v1;g=meta.k8s.io";
  private static final Pattern WARNING = Pattern.compile("299 \\S+ \"(.*)\"");

  private static final String BEARER = "Bearer ";

  record Answer(int status, String body) {}

  private record Link(OkHttpClient client, Headers headers) {}

  private final Kubeconfig config;
  private final Terminal terminal;
  private final Duration timeout;
  private final boolean traced;
  private final HttpUrl server;
  private volatile Link link;
  private volatile boolean admitted;

  /**
   * @param timeout how long an answer may take, or zero for any time
   * @param traced whether to tell of each request
   */
  public Api(Kubeconfig config, Terminal terminal, Duration timeout, boolean traced) {
    this.config = config;
    this.terminal = terminal;
    this.timeout = timeout;
    this.traced = traced;
    String address = config.server();
    HttpUrl parsed =
        HttpUrl.parse(
            address.contains("://")
                ? address
                : (config.mentionsTls() ? "https://" : "http://") + address);
    if (parsed == null) {
      throw new Failure(Exit.NO_CLUSTER, "\"%s\" is no address of a server".formatted(address));
    }
    server = parsed;
    link = link(config, server, terminal);
  }

  public JsonNode get(Location location) {
    return call("GET", location, JSON, null);
  }

  /** Each with its kind, which the server leaves out in lists of built-in kinds. */
  public List<JsonNode> list(Location collection) {
    return Json.list(get(collection), "items").stream()
        .map(item ->
            item instanceof ObjectNode bare && !item.has("kind")
                ? collection.kind().blank().setAll(bare)
                : item)
        .toList();
  }

  /** The server's own version, which is no object. */
  public JsonNode version() {
    var location = new Location(new Kind("v1", "Version"), List.of("version"), Map.of());
    return call("GET", location, JSON, null, "gitVersion");
  }

  /** The rows that kubectl would show, each with its object's metadata. */
  public JsonNode table(Location collection) {
    return call("GET", collection, TABLE, null);
  }

  public JsonNode create(Location collection, JsonNode object) {
    return call("POST", collection, JSON, new Once(JSON, object));
  }

  public void patch(Location object, JsonNode changes) {
    call("PATCH", object, JSON, new Once("application/merge-patch+json", changes));
  }

  public void delete(Location object) {
    call("DELETE", object, JSON, null);
  }

  /**
   * An answer that may take long to end, such as a watch or a log.
   *
   * @param silence how long it may be silent, or zero for any time
   */
  public InputStream open(Location location, Duration silence) {
    return send("GET", location, "*/*", null, silence).body().byteStream();
  }

  /** Empty for a user who has none, or who acts as another. */
  Optional<String> bearerToken() {
    Headers headers = link.headers();
    return Optional.ofNullable(headers.get("Authorization"))
        .filter(value -> value.startsWith(BEARER) && headers.get("Impersonate-User") == null)
        .map(value -> value.substring(BEARER.length()));
  }

  HttpUrl urlOf(Location location) {
    HttpUrl.Builder url = server.newBuilder();
    location.path().forEach(url::addPathSegment);
    location.query().forEach(url::addQueryParameter);
    return url.build();
  }

  /** Calls the read API, which gets no other credential than that token. With a body, it posts. */
  Answer relay(HttpUrl url, boolean isProxied, String token, @Nullable JsonNode body) {
    OkHttpClient.Builder client =
        isProxied
            ? link.client().newBuilder()
            : new OkHttpClient.Builder().followRedirects(false).connectTimeout(CONNECT_TIMEOUT);
    if (!isProxied && !url.isHttps()) {
      client.proxy(Proxy.NO_PROXY).connectionSpecs(List.of(ConnectionSpec.CLEARTEXT));
    }
    if (!token.matches("[!-~]+")) {
      throw new Failure(Exit.BAD_INPUT, "the token has a character that no token may have");
    }
    Request request =
        new Request.Builder()
            .url(url)
            .method(body == null ? "GET" : "POST", body == null ? null : new Once(JSON, body))
            .headers(isProxied ? link.headers() : Headers.of("User-Agent", "vcctl"))
            .header("X-Merapi-Token", token)
            .build();
    try (Response response = client.readTimeout(timeout).build().newCall(request).execute()) {
      tell(response);
      return new Answer(response.code(), response.body().string());
    } catch (IOException failure) {
      throw isProxied
          ? unreachable(failure)
          : new Failure(
              Exit.NO_CLUSTER,
              "cannot reach the scheduler at %s:%d".formatted(url.host(), url.port()),
              failure);
    }
  }

  private JsonNode call(String method, Location location, String accept, @Nullable Once body) {
    return call(method, location, accept, body, "kind");
  }

  private JsonNode call(
      String method, Location location, String accept, @Nullable Once body, String sureField) {
    try (Response response = send(method, location, accept, body, timeout)) {
      JsonNode answer = JsonMapper.shared().readTree(response.body().bytes());
      if (answer.has(sureField)) {
        return answer;
      }
    } catch (IOException failure) {
      throw unreachable(failure);
    } catch (JacksonException _) {
      // As below.
    }
    throw new Failure(Exit.NO_CLUSTER, config.server() + " does not answer as an API server does");
  }

  private Response send(
      String method, Location location, String accept, @Nullable Once body, Duration silence) {
    boolean renewed = false;
    for (int tries = 1; ; tries++) {
      Link used = link;
      Request request =
          new Request.Builder()
              .url(urlOf(location))
              .method(method, body)
              .headers(used.headers())
              .header("Accept", accept)
              .build();
      try {
        Response response =
            used.client().newBuilder().readTimeout(silence).build().newCall(request).execute();
        tell(response);
        if (response.isSuccessful()) {
          admitted = true;
          return response;
        }
        String refusal = response.body().string();
        // After these two the server has done nothing, so no write is made twice.
        if (response.code() == HttpURLConnection.HTTP_UNAUTHORIZED && admitted && !renewed) {
          renewed = true;
          renew(used);
        } else if (response.code() == TOO_MANY_REQUESTS && tries < MOST_TRIES) {
          String seconds = String.valueOf(response.header("Retry-After"));
          Thread.sleep(
              Duration.ofSeconds(seconds.matches("\\d\\d?") ? Integer.parseInt(seconds) : 1));
        } else {
          throw Refusal.of(response.code(), refusal, location.kind(), config.server())
              .withStatus(response.code());
        }
      } catch (IOException | InterruptedException failure) {
        throw unreachable(failure);
      }
    }
  }

  /** A long wait has outlived its credentials. Of the threads that find so, one gets new ones. */
  private synchronized void renew(Link expired) {
    if (link.equals(expired)) {
      link = link(config, server, terminal);
    }
  }

  private void tell(Response response) {
    if (traced) {
      terminal.warn(
          "%s %s: %d in %d ms"
              .formatted(
                  response.request().method(),
                  response.request().url(),
                  response.code(),
                  response.receivedResponseAtMillis() - response.sentRequestAtMillis()));
    }
    for (String header : response.headers("Warning")) {
      Matcher warning = WARNING.matcher(header);
      if (warning.matches()) {
        terminal.warn("warning: " + warning.group(1).replaceAll("\\\\(.)", "$1"));
      }
    }
  }

  private Failure unreachable(Exception cause) {
    return new Failure(Exit.NO_CLUSTER, "cannot reach the cluster at " + config.server(), cause);
  }

  private static Link link(Kubeconfig config, HttpUrl server, Terminal terminal) {
    var client =
        new OkHttpClient.Builder()
            .protocols(List.of(Protocol.HTTP_1_1))
            .followRedirects(false)
            .connectTimeout(CONNECT_TIMEOUT);
    Proxies.configure(client, config.cluster(), server, terminal);
    Identity user;
    if (server.isHttps()) {
      user = Identity.of(config, terminal);
      TlsSockets.configure(client, config.cluster(), server.host(), user, terminal);
    } else {
      // As with kubectl, secrets never travel in the clear.
      user = Identity.withoutSecrets(config);
      client.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT));
    }
    Headers.Builder headers = user.headers().newBuilder().set("User-Agent", "vcctl");
    if (config.cluster().isSet("disable-compression")) {
      headers.set("Accept-Encoding", "identity");
    }
    return new Link(client.build(), headers.build());
  }

  /** A body that OkHttp does not send again on its own when a connection breaks. */
  private static final class Once extends RequestBody {
    private final String type;
    private final JsonNode content;

    Once(String type, JsonNode content) {
      this.type = type;
      this.content = content;
    }

    @Override
    public MediaType contentType() {
      return MediaType.get(type);
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
      sink.write(JsonMapper.shared().writeValueAsBytes(content));
    }

    @Override
    public boolean isOneShot() {
      return true;
    }
  }
}
