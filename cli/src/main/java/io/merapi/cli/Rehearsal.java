package io.merapi.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;

/**
 * Runs the usual commands against a server of its own, on loopback. The build does that once, so
 * that the JVM can note which classes to have ready at every later start.
 */
public final class Rehearsal {
  private static final List<String> COMMANDS =
      List.of(
          "job list",
          "job list -A -o wide",
          "job list -o json",
          "job list -o yaml",
          "job view any",
          "job run any",
          "job wait any",
          "job delete any",
          "pod list",
          "queue list",
          "jobflow list",
          "job list --help");

  private static final String OBJECT =
      """
      "metadata": {"name": "any", "namespace": "default", "creationTimestamp": "2026-01-01T00:00:00Z"},
      "spec": {"tasks": [{"replicas": 1}]}, "status": {"state": {"phase": "Completed"}}\
      """;

  /** It passes for an object, a list and a table. */
  private static final String ANSWER =
      "{\"kind\": \"Job\", %s, \"items\": [{%<s}], \"rows\": [{\"object\": {%<s}}]}"
          .formatted(OBJECT);

  private Rehearsal() {}

  public static void main(String[] arguments) throws IOException {
    var authority = new HeldCertificate.Builder().certificateAuthority(0).build();
    var own =
        new HeldCertificate.Builder()
            .rsa2048()
            .signedBy(authority)
            .addSubjectAlternativeName("127.0.0.1")
            .build();
    var server =
        HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(
            new HandshakeCertificates.Builder().heldCertificate(own).build().sslContext()));
    server.createContext("/", Rehearsal::answer);
    Path kubeconfig = Files.createTempFile("rehearsal", ".yaml");
    server.start();
    try {
      Files.writeString(
          kubeconfig,
          """
          current-context: any
          contexts: [{name: any, context: {cluster: any, user: any}}]
          clusters:
          - name: any
            cluster:
              server: https://127.0.0.1:%d
              certificate-authority-data: "%s"
          users: [{name: any, user: {token: any, client-certificate-data: %s, client-key-data: %s}}]
          """
              .formatted(
                  server.getAddress().getPort(),
                  base64(authority.certificatePem()),
                  base64(own.certificatePem()),
                  base64(own.privateKeyPkcs1Pem())));
      COMMANDS.forEach(command -> rehearse(command, kubeconfig));
    } finally {
      server.stop(0);
      Files.delete(kubeconfig);
    }
    System.exit(0);
  }

  private static void rehearse(String command, Path kubeconfig) {
    var terminal =
        new Terminal(
            "vcctl",
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            System.err,
            Map.of("KUBECONFIG", kubeconfig.toString()),
            Clock.system(ZoneId.systemDefault()));
    if (Main.run(terminal, List.of(command.split(" "))) != Exit.DONE) {
      throw new IllegalStateException("vcctl " + command + " failed");
    }
  }

  private static void answer(HttpExchange exchange) throws IOException {
    exchange.getRequestBody().readAllBytes();
    exchange.getResponseHeaders().add("Content-Encoding", "gzip");
    exchange.sendResponseHeaders(200, 0);
    try (var body = new GZIPOutputStream(exchange.getResponseBody())) {
      body.write(ANSWER.getBytes(UTF_8));
    }
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
