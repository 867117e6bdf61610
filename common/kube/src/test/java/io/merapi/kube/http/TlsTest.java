package io.merapi.kube.http;

import static io.merapi.kube.http.Certificates.FIRST;
import static io.merapi.kube.http.Certificates.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  @TempDir Path directory;

  @Test
  void onlyClientsSignedByTheAuthorityAreServed() throws Exception {
    try (WebServer server = serve(files(FIRST, FIRST, SECOND))) {
      assertThat(call(server, FIRST, SECOND)).isEqualTo(200);
      assertThatThrownBy(() -> call(server, FIRST, FIRST)).isInstanceOf(IOException.class);
      assertThatThrownBy(() -> call(server, FIRST, null)).isInstanceOf(IOException.class);
    }
  }

  @Test
  void newCertificateIsServedAndClientsAreStillChecked() throws Exception {
    try (WebServer server = serve(files(FIRST, FIRST, FIRST))) {
      files(SECOND, SECOND, FIRST);
      await()
          .atMost(Duration.ofSeconds(30))
          .ignoreExceptions()
          .until(() -> call(server, SECOND, FIRST) == 200);
      assertThatThrownBy(() -> call(server, SECOND, null)).isInstanceOf(IOException.class);
    }
  }

  @Test
  void unusableFilesAreNamed() throws Exception {
    Tls tls = files(FIRST, SECOND, FIRST);
    assertThatThrownBy(() -> serve(tls)).hasMessageContainingAll("tls.crt", "does not belong");
    Files.delete(directory.resolve("tls.key"));
    assertThatThrownBy(() -> serve(tls)).hasMessageContainingAll("tls.key", "missing");
  }

  private static WebServer serve(Tls tls) {
    return WebServer.start(
        new Address("127.0.0.1", 0), tls, Monitoring.health(() -> true, () -> true));
  }

  private Tls files(KeyStore certificate, KeyStore key, KeyStore clientCa) throws Exception {
    return Certificates.files(directory, certificate, key, clientCa);
  }

  private static int call(WebServer server, KeyStore trusted, KeyStore identity) throws Exception {
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(identity, Certificates.PASSWORD.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    try (HttpClient client = HttpClient.newBuilder().sslContext(context).build()) {
      URI uri = URI.create("https://127.0.0.1:" + server.port() + "/healthz");
      return client
          .send(HttpRequest.newBuilder(uri).build(), BodyHandlers.discarding())
          .statusCode();
    }
  }
}
