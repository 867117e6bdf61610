package io.merapi.cli.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here connects. */
class EnvironmentTest {
  private static Terminal with(Map<String, String> variables) {
    return new Terminal("vcctl", System.in, System.out, System.err, variables, Clock.systemUTC());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "api.lab.example | '' | true",
        "127.0.0.1 | '' | false",
        "[::1] | '' | false",
        "api.lab.example | * | false",
        "api.lab.example | a.example, LAB.example | false",
        "api.lab.example | *.lab.example | false",
        "api.lab.example | b.example | true",
        "api.lab.example | .example:6443 | false",
        "api.lab.example | .example:443 | true",
        "192.0.2.130 | 192.0.2.128/25 | false",
        "192.0.2.127 | 192.0.2.128/25,odd/entry | true"
      })
  void someHostsNeedNoProxy(String host, String exempt, boolean proxied) {
    Terminal terminal = with(Map.of("HTTPS_PROXY", "proxy.example", "no_proxy", exempt));

    assertThat(Proxies.choose(Section.EMPTY, HttpUrl.get("https://" + host + ":6443"), terminal))
        .isEqualTo(proxied ? "proxy.example" : "");
  }

  @Test
  void aPodHasItsOwnAccount(@TempDir Path account) throws IOException {
    for (String file : List.of("token", "namespace", "ca.crt")) {
      Files.writeString(account.resolve(file), "own-" + file);
    }

    Kubeconfig config =
        Kubeconfig.ofPod(
            with(Map.of("KUBERNETES_SERVICE_HOST", "::1", "KUBERNETES_SERVICE_PORT", "443")),
            account);

    assertThat(config.server()).isEqualTo("https://[::1]:443");
    assertThat(config.namespace()).isEqualTo("own-namespace");
    assertThat(config.cluster().content("certificate-authority")).contains("own-ca.crt");
    assertThat(Identity.of(config, with(Map.of())).headers().get("Authorization"))
        .isEqualTo("Bearer own-token");
  }
}
