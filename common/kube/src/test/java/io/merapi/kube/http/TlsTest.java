package io.merapi.kube.http;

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
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  private static final String PASSWORD = "password";
  private static final String ALIAS = "self";

  @TempDir static Path stores;
  private static KeyStore first;
  private static KeyStore second;

  @TempDir Path directory;

  @BeforeAll
  static void makeCertificates() throws Exception {
    first = selfSigned("first");
    second = selfSigned("second");
  }

  @Test
  void onlyClientsSignedByTheAuthorityAreServed() throws Exception {
    try (WebServer server = serve(files(first, first, second))) {
      assertThat(call(server, first, second)).isEqualTo(200);
      assertThatThrownBy(() -> call(server, first, first)).isInstanceOf(IOException.class);
      assertThatThrownBy(() -> call(server, first, null)).isInstanceOf(IOException.class);
    }
  }

  @Test
  void newCertificateIsServedAndClientsAreStillChecked() throws Exception {
    try (WebServer server = serve(files(first, first, first))) {
      files(second, second, first);
      await()
          .atMost(Duration.ofSeconds(30))
          .ignoreExceptions()
          .until(() -> call(server, second, first) == 200);
      assertThatThrownBy(() -> call(server, second, null)).isInstanceOf(IOException.class);
    }
  }

  @Test
  void unusableFilesAreNamed() throws Exception {
    Tls tls = files(first, second, first);
    assertThatThrownBy(() -> serve(tls)).hasMessageContainingAll("tls.crt", "does not belong");
    Files.delete(tls.key());
    assertThatThrownBy(() -> serve(tls)).hasMessageContainingAll("tls.key", "missing");
  }

  private static WebServer serve(Tls tls) {
    return WebServer.start(
        new Address("127.0.0.1", 0), tls, Monitoring.health(() -> true, () -> true));
  }

  private Tls files(KeyStore certificate, KeyStore key, KeyStore clientCa) throws Exception {
    return new Tls(
        pem("tls.crt", "CERTIFICATE", certificate.getCertificate(ALIAS).getEncoded()),
        pem("tls.key", "PRIVATE KEY", key.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded()),
        pem("ca.crt", "CERTIFICATE", clientCa.getCertificate(ALIAS).getEncoded()));
  }

  private Path pem(String file, String label, byte[] content) throws IOException {
    return Files.writeString(
        directory.resolve(file),
        "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(content)));
  }

  private static int call(WebServer server, KeyStore trusted, KeyStore identity) throws Exception {
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(identity, PASSWORD.toCharArray());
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

  private static KeyStore selfSigned(String name) throws Exception {
    Path file = stores.resolve(name);
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-alias",
                ALIAS,
                "-dname",
                "CN=" + name,
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                file.toString(),
                "-storepass",
                PASSWORD)
            .start();
    assertThat(keytool.waitFor()).isZero();
    return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
  }
}
