package io.merapi.discovery.source;

import static io.merapi.discovery.source.FakeUfm.pageNumber;
import static io.merapi.discovery.source.FakeUfm.ports;
import static io.merapi.discovery.source.FakeUfm.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.merapi.discovery.configuration.Configuration;
import io.merapi.discovery.configuration.Settings;
import io.merapi.discovery.graph.Fabric;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class UfmClientTest {
  private static final String PORTS = "/resources/ports";
  private static FakeUfm ufm;

  private final Map<String, String> secret = new HashMap<>();

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    ufm = new FakeUfm(folder);
  }

  @AfterAll
  static void stop() {
    ufm.close();
  }

  @BeforeEach
  void reset() throws GeneralSecurityException {
    secret.putAll(
        Map.of("username", "admin", "password", "hunter2\n", "ca.crt", ufm.certificate()));
    ufm.requests.clear();
    ufm.handler = exchange -> reply(exchange, 200, ports(0, 3));
  }

  /** Takes more of {@code config}, as the inside of a YAML mapping. */
  private Fabric read(String host, String config) throws IOException, InterruptedException {
    String text =
        """
        networkTopologyDiscovery:
          - {source: ufm, enabled: true, credentials: {secretRef: {name: login}},
             config: {endpoint: "%s:%d", %s}}
        """;
    Configuration configuration =
        Configuration.NONE.next(text.formatted(host, ufm.port(), config), "own");
    assertThat(configuration.errors()).isEmpty();
    return new Network(_ -> secret, new HostPrograms(Path.of("/")), "")
        .ufm((Settings.Ufm) configuration.entries().getFirst().settings());
  }

  private Fabric read(String config) throws IOException, InterruptedException {
    return read("127.0.0.1", config);
  }

  private void assertFails(String config, String words) {
    assertThatThrownBy(() -> read(config))
        .hasMessageContaining(words)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  void takesAPasswordOrATokenFromTheSecretAsItIsEachTime() throws Exception {
    assertThat(read("pageSize: 0").hosts()).containsExactly("host-0", "host-1", "host-2");
    secret.put("token", "abc\n");
    read("pageSize: 0");

    assertThat(ufm.requests)
        .containsExactly(
            "/ufmRest" + PORTS + " Basic YWRtaW46aHVudGVyMg==",
            "/ufmRestV3" + PORTS + " Basic abc");
  }

  @Test
  void aSecretWithoutUsableCredentialsIsNotSent() {
    secret.put("token", "hunter2\nmore");
    assertFails("", "the Secret own/login must have a token");
    secret.clear();
    assertFails("", "or a username and a password");
    assertThat(ufm.requests).isEmpty();
  }

  @Test
  void sendsNothingToAServerThatItDoesNotTrust() throws Exception {
    assertThatThrownBy(() -> read("localhost", "")).hasMessageContaining("not trusted");
    secret.remove("ca.crt");
    assertFails("", "its certificate is not trusted");
    assertFails("caBundle: nonsense", "not a list of certificates");
    assertThat(ufm.requests).isEmpty();

    assertThat(
            read("caBundle: " + JsonMapper.shared().writeValueAsString(ufm.certificate())).hosts())
        .hasSize(3);
    assertThat(read("localhost", "insecureSkipVerify: true").hosts()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"total_resources\": 5, \"data\": %s}", "{\"data\": %s}", "%s"})
  void readsEveryPage(String wrapper) throws Exception {
    ufm.handler =
        exchange -> {
          int from = (pageNumber(exchange) - 1) * 2;
          reply(exchange, 200, wrapper.formatted(ports(from, Math.min(from + 2, 5))));
        };

    assertThat(read("pageSize: 2").hosts()).hasSize(5);
    assertThat(ufm.requests).hasSize(3).last().asString().contains("?page_number=3&rpp=2 ");
  }

  @Test
  void copesWithAUfmThatIgnoresOrRefusesPaging() throws Exception {
    assertThat(read("pageSize: 3").links()).hasSize(3);
    assertThat(ufm.requests).hasSize(2);

    ufm.handler =
        exchange ->
            reply(exchange, exchange.getRequestURI().getQuery() == null ? 200 : 400, ports(0, 3));
    assertThat(read("pageSize: 2").hosts()).hasSize(3);
  }

  @Test
  void pagesThatEndEarlyAreNoResult() {
    ufm.handler =
        exchange ->
            reply(
                exchange,
                200,
                "{\"total_resources\": 5, \"data\": %s}"
                    .formatted(ports(0, pageNumber(exchange) == 1 ? 2 : 0)));
    assertFails("pageSize: 2, retries: 0", "only 2 of its 5 ports");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          401 | ''                        | HTTP 401 to the credentials in the Secret own/login
          503 | ''                        | HTTP 503
          200 | <html>Sign in</html>      | HTML
          200 | ''                        | it is empty
          200 | null                      | not a JSON object or list
          200 | {"data": null}            | no list of ports
          200 | [{"name": "a"             | cut off
          200 | {"error": "bad: hunter2"} | bad: ***
          """)
  void aBadAnswerIsAFailureThatNamesItsCause(int status, String body, String words) {
    ufm.handler = exchange -> reply(exchange, status, body);
    assertFails("retries: 0", words);
  }

  @Test
  void triesAgainAfterAFaultButNotAfterARefusal() throws Exception {
    ufm.handler = exchange -> reply(exchange, ufm.requests.size() == 1 ? 503 : 200, ports(0, 3));
    assertThat(read("retries: 1").hosts()).hasSize(3);

    ufm.requests.clear();
    ufm.handler = exchange -> reply(exchange, 401, "");
    assertFails("retries: 3", "401");
    assertThat(ufm.requests).hasSize(1);
  }

  @Test
  void followsNoRedirect() {
    ufm.handler =
        exchange -> {
          exchange
              .getResponseHeaders()
              .add("Location", "https://127.0.0.1:" + ufm.port() + "/elsewhere");
          reply(exchange, 302, "");
        };
    assertFails("", "a redirect");
    assertThat(ufm.requests).hasSize(1);
  }

  @Test
  void stopsAtTheLimitOnSize() {
    ufm.handler = exchange -> reply(exchange, 200, ports(0, 1000));
    assertFails("maxReplySize: 64Ki", "larger than maxReplySize, 65536 bytes");
  }

  @Test
  void givesUpOnAReplyThatTricklesAndHangsUp() {
    var hungUp = new AtomicBoolean();
    ufm.handler =
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            while (true) {
              exchange.getResponseBody().write(' ');
              exchange.getResponseBody().flush();
              Thread.sleep(50);
            }
          } catch (IOException | InterruptedException _) {
            hungUp.set(true);
          }
        };

    assertFails("timeout: 1s, retries: 0", "did not finish within 1s");
    await().atMost(Duration.ofMinutes(1)).until(() -> ufm.requests.isEmpty() || hungUp.get());
  }
}
