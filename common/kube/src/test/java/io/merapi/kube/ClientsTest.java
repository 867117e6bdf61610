package io.merapi.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.kube.http.Address;
import io.merapi.kube.http.Routes;
import io.merapi.kube.http.WebServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientsTest {
  @TempDir Path directory;

  @Test
  void missingFileIsNamed() {
    Path file = directory.resolve("absent");
    assertThatThrownBy(() -> Clients.connect(file))
        .hasMessage("kubeconfig " + file + " does not exist");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"users: [{name: a, user: {token: \"s3cret}}]", "users: [{name: a, user: s3cret}]"})
  void aMalformedFileIsNotQuoted(String text) throws IOException {
    Path file = Files.writeString(directory.resolve("kubeconfig"), text);
    assertThatThrownBy(() -> Clients.connect(file))
        .hasMessageStartingWith("cannot read kubeconfig " + file + ": it is malformed")
        .hasMessageNotContaining("s3cret")
        .hasNoCause();
  }

  @Test
  void unreachableClusterIsNamed() throws IOException {
    try (Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress("127.0.0.1", 0));
      String server = "http://127.0.0.1:" + deaf.getLocalPort();
      Path file = kubeconfig(server);
      assertThatThrownBy(() -> Clients.connect(file))
          .isInstanceOf(StartupException.class)
          .hasMessageContainingAll("cannot reach the cluster at " + server, "Connection refused");
    }
  }

  @Test
  void aFencedClientReadsButNeitherSendsNorRepeatsAWrite() throws IOException {
    AtomicBoolean allowed = new AtomicBoolean(true);
    AtomicInteger writes = new AtomicInteger();
    Routes routes =
        new Routes()
            .get("/version", () -> new Routes.Reply(200, "application/json", "{}"))
            .post(
                "/binding",
                Object.class,
                100,
                (_, _) -> {
                  writes.incrementAndGet();
                  allowed.set(false);
                  throw new IOException("a failure that the client would try again");
                });
    try (WebServer server = WebServer.start(new Address("127.0.0.1", 0), null, routes);
        KubernetesClient client =
            Clients.connectFenced(
                kubeconfig("http://127.0.0.1:" + server.port()), allowed::get, "too late")) {
      KubernetesClient derived = Clients.withoutRetries(client, Duration.ofMinutes(1));

      for (KubernetesClient each : List.of(client, client, derived)) {
        assertThatThrownBy(() -> each.raw("/binding", "POST", Map.of()))
            .isInstanceOf(KubernetesClientException.class)
            .extracting(Failures::describe, Failures::code)
            .containsExactly("too late", 0);
      }

      assertThat(writes).hasValue(1);
      assertThat(client.raw("/version")).isEqualTo("{}");
    }
  }

  private Path kubeconfig(String server) throws IOException {
    return Files.writeString(
        directory.resolve("kubeconfig"),
        """
        current-context: test
        contexts: [{name: test, context: {cluster: test}}]
        clusters: [{name: test, cluster: {server: "%s"}}]
        """
            .formatted(server));
  }
}
