package io.merapi.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import io.merapi.cli.document.YamlReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Gives set answers over TLS, for what a real API server cannot be made to do at will. VcctlTest
 * runs the commands against a real one.
 */
final class ScriptedServer implements AutoCloseable {
  static final HeldCertificate AUTHORITY =
      new HeldCertificate.Builder().certificateAuthority(0).build();

  /** In place of a status: the connection stays open, and nothing comes. */
  static final int SILENT = 0;

  static final String JOBS = "/apis/batch.volcano.sh/v1alpha1/namespaces/default/jobs";
  static final String PODS = "/api/v1/namespaces/default/pods";
  private static final HandshakeCertificates OWN =
      new HandshakeCertificates.Builder()
          .addTrustedCertificate(AUTHORITY.certificate())
          .heldCertificate(
              new HeldCertificate.Builder()
                  .signedBy(AUTHORITY)
                  .addSubjectAlternativeName("127.0.0.1")
                  .addSubjectAlternativeName("kubernetes")
                  .build())
          .build();

  record Request(String line, Headers headers, String body, String user) {
    JsonNode json() {
      return JsonMapper.shared().readTree(body);
    }
  }

  private record Answer(int code, String body) {}

  final List<Request> requests = new CopyOnWriteArrayList<>();
  private final Map<String, Deque<Answer>> answers = new ConcurrentHashMap<>();
  private final HttpsServer server;
  private final Path folder;

  ScriptedServer(Path folder) throws IOException {
    this.folder = folder;
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(OWN.sslContext()) {
          @Override
          public void configure(HttpsParameters parameters) {
            SSLParameters wanted = getSSLContext().getDefaultSSLParameters();
            wanted.setWantClientAuth(true);
            parameters.setSSLParameters(wanted);
          }
        });
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/", this::answer);
    server.start();
    Files.writeString(folder.resolve("ca.crt"), AUTHORITY.certificatePem());
    configure("certificate-authority: ca.crt", "token: secret");
  }

  static String json(String yaml) {
    return new YamlReader(_ -> false, _ -> {}).read(yaml.getBytes(UTF_8)).getFirst().toString();
  }

  static String list(String... items) {
    return "{kind: List, metadata: {resourceVersion: '1'}, items: ["
        + String.join(",", items)
        + "]}";
  }

  int port() {
    return server.getAddress().getPort();
  }

  /** Writes the kubeconfig, with these fields for its cluster and its user. */
  void configure(String cluster, String user) throws IOException {
    Files.writeString(
        folder.resolve("config"),
        """
        current-context: plain
        contexts:
        - {name: plain, context: {cluster: here, user: me}}
        - {name: team, context: {cluster: here, user: me, namespace: team}}
        clusters: [{name: here, cluster: {server: "https://127.0.0.1:%d", %s}}]
        users: [{name: me, user: {%s}}]
        """
            .formatted(port(), cluster, user));
  }

  /** Adds an answer to such as {@code GET /path} or {@code WATCH /path}. The last one repeats. */
  ScriptedServer raw(String request, int code, String body) {
    answers
        .computeIfAbsent(request, _ -> new ConcurrentLinkedDeque<>())
        .add(new Answer(code, body));
    return this;
  }

  ScriptedServer on(String request, String... yamlLines) {
    return raw(
        request,
        200,
        Stream.of(yamlLines).map(line -> json(line) + "\n").collect(Collectors.joining()));
  }

  Map<String, String> variables() {
    return new HashMap<>(Map.of("KUBECONFIG", folder.resolve("config").toString()));
  }

  Run run(String line) {
    return Run.of(variables(), "", line.split(" "));
  }

  Request last() {
    return requests.getLast();
  }

  List<String> lines() {
    return requests.stream().map(Request::line).toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    URI uri = exchange.getRequestURI();
    String query = uri.getQuery() == null ? "" : "?" + uri.getQuery();
    String method = query.contains("watch=true") ? "WATCH" : exchange.getRequestMethod();
    String request = method + " " + uri.getPath();
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    requests.add(new Request(request + query, exchange.getRequestHeaders(), body, user(exchange)));
    Deque<Answer> scripted = answers.get(request);
    Answer answer =
        scripted != null
            ? scripted.size() > 1 ? scripted.removeFirst() : scripted.getFirst()
            : method.equals("POST") ? new Answer(201, body) : new Answer(404, "404 page not found");
    exchange.getResponseHeaders().add("Retry-After", "0");
    if (answer.code() == SILENT) {
      return;
    }
    exchange.sendResponseHeaders(answer.code(), 0);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(answer.body().getBytes(UTF_8));
    }
  }

  private static String user(HttpExchange exchange) {
    try {
      return ((HttpsExchange) exchange).getSSLSession().getPeerPrincipal().getName();
    } catch (SSLPeerUnverifiedException _) {
      return "";
    }
  }
}
