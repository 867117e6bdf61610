package io.merapi.discovery.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** An HTTPS server on loopback that speaks UFM's format. Each of its hosts has one port. */
final class FakeUfm implements AutoCloseable {
  private static final char[] PASSWORD = "password".toCharArray();

  /** Each as its path and query, a space and its Authorization header. */
  final List<String> requests = new CopyOnWriteArrayList<>();

  volatile HttpHandler handler = exchange -> reply(exchange, 200, ports(0, 0));

  private final HttpsServer server;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final Certificate certificate;

  FakeUfm(Path folder) throws IOException, GeneralSecurityException, InterruptedException {
    Path file = folder.resolve("keys");
    var keytool =
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/keytool", "-keystore", file.toString());
    String options =
        "-genkeypair -keyalg EC -alias ufm -dname CN=ufm -ext san=ip:127.0.0.1 -storepass password";
    keytool.command().addAll(List.of(options.split(" ", -1)));
    assertThat(keytool.start().waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD);
    certificate = store.getCertificate("ufm");
    var keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, PASSWORD);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);

    server = HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(context));
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          requests.add(
              exchange.getRequestURI()
                  + " "
                  + exchange.getRequestHeaders().getFirst("Authorization"));
          handler.handle(exchange);
        });
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  String certificate() throws GeneralSecurityException {
    return "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
        .formatted(Base64.getMimeEncoder().encodeToString(certificate.getEncoded()));
  }

  /** The list of the ports of the hosts with these numbers. */
  static String ports(int from, int until) {
    String row =
        """
        {"description": "Computer IB Port", "name": "%1$016x_1", "guid": "%1$016x", "system_name": "host-%1$d",
         "logical_state": "Active", "physical_state": "Link Up", "peer_node_name": "leaf", "lid": null}\
        """;
    return IntStream.range(from, until)
        .mapToObj(row::formatted)
        .collect(Collectors.joining(",", "[", "]"));
  }

  static int pageNumber(HttpExchange exchange) {
    return Integer.parseInt(exchange.getRequestURI().getQuery().replaceAll("page_number=|&.*", ""));
  }

  static void reply(HttpExchange exchange, int status, String body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
