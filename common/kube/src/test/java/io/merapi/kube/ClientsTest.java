package io.merapi.kube;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientsTest {
  @TempDir Path directory;

  @Test
  void missingFileIsNamed() {
    Path file = directory.resolve("absent");
    assertThatThrownBy(() -> Clients.connect(file))
        .hasMessage("kubeconfig " + file + " does not exist");
  }

  @Test
  void unreachableClusterIsNamed() throws IOException {
    try (Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress("127.0.0.1", 0));
      String server = "http://127.0.0.1:" + deaf.getLocalPort();
      Path file =
          Files.writeString(
              directory.resolve("kubeconfig"),
              """
              current-context: test
              contexts: [{name: test, context: {cluster: test}}]
              clusters: [{name: test, cluster: {server: "%s"}}]
              """
                  .formatted(server));
      assertThatThrownBy(() -> Clients.connect(file))
          .isInstanceOf(StartupException.class)
          .hasMessageContainingAll("cannot reach the cluster at " + server, "Connection refused");
    }
  }
}
