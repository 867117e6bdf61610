package io.merapi.cli;

import static io.merapi.cli.ScriptedServer.JOBS;
import static io.merapi.cli.ScriptedServer.list;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.cli.terminal.Exit;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest extends WithServer {
  private static final String LIST = "vcctl job list";
  private static final String TRUSTED = "certificate-authority: ca.crt";
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

  @BeforeEach
  void hasNoJobs() {
    server.on("GET " + JOBS, list());
  }

  private String header(String name) {
    server.run(LIST).succeeded();
    return server.last().headers().getFirst(name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "token: 0123 | Bearer 0123",
        "tokenFile: token, token: stale | Bearer filed",
        "username: a, password: b | Basic YTpi",
        "auth-provider: {name: oidc, config: {id-token: id}} | Bearer id"
      })
  void aUserShowsItsCredentials(String user, String authorization) throws IOException {
    Files.writeString(folder.resolve("token"), "filed\n");
    server.configure(TRUSTED, user);

    assertThat(header("Authorization")).isEqualTo(authorization);
  }

  @Test
  void aUserActsAsAnother() throws IOException {
    server.configure(TRUSTED, "token: t, as: ana, as-groups: [a, b], as-user-extra: {x/y: [z]}");

    assertThat(header("Impersonate-User")).isEqualTo("ana");
    assertThat(server.last().headers().get("Impersonate-Group")).containsExactly("a", "b");
    assertThat(server.last().headers().get("Impersonate-Extra-x%2Fy")).containsExactly("z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PKCS1", "PKCS8", "SEC1"})
  void aClientCertificateHasAKeyOfAnyForm(String form) throws IOException {
    var builder =
        new HeldCertificate.Builder().commonName("ana").signedBy(ScriptedServer.AUTHORITY);
    HeldCertificate held = (form.equals("PKCS1") ? builder.rsa2048() : builder).build();
    // The bare key follows the 26 bytes of version and algorithm, and a header of its own.
    byte[] wrapped = held.keyPair().getPrivate().getEncoded();
    String bare =
        Base64.getMimeEncoder().encodeToString(Arrays.copyOfRange(wrapped, 28, wrapped.length));
    String key =
        switch (form) {
          case "PKCS1" -> held.privateKeyPkcs1Pem();
          case "PKCS8" -> held.privateKeyPkcs8Pem();
          default -> "-----BEGIN EC PRIVATE KEY-----\n" + bare + "\n-----END EC PRIVATE KEY-----\n";
        };
    Files.writeString(folder.resolve("me.crt"), held.certificatePem());
    server.configure(
        TRUSTED,
        "client-certificate: me.crt, client-key-data: "
            + Base64.getEncoder().encodeToString(key.getBytes(UTF_8)));

    server.run(LIST).succeeded();

    assertThat(server.last().user()).isEqualTo("CN=ana");
  }

  @Test
  void theServerMustBeWhoTheKubeconfigSays() throws IOException {
    Files.writeString(
        folder.resolve("other.crt"),
        new HeldCertificate.Builder().certificateAuthority(0).build().certificatePem());
    server.configure("certificate-authority: other.crt", "token: t");
    server.run(LIST).failed(Exit.NO_CLUSTER, "cannot reach", "certification path");
    server.configure(TRUSTED + ", tls-server-name: other", "token: t");
    server.run(LIST).failed(Exit.NO_CLUSTER, "cannot reach", "matching other");
    assertThat(server.requests).isEmpty();

    server.configure(TRUSTED + ", tls-server-name: kubernetes", "token: t");
    server.run(LIST).succeeded();
    server.configure("insecure-skip-tls-verify: true, tls-server-name: other", "token: t");
    server.run(LIST).succeeded();
  }

  private void plugin(String script) throws IOException {
    Path plugin = Files.writeString(folder.resolve("plugin"), "#!/bin/sh\n" + script);
    assertThat(plugin.toFile().setExecutable(true)).isTrue();
    server.configure(
        TRUSTED,
        "exec: {apiVersion: client.authentication.k8s.io/v1, command: ./plugin, args: ['a b;c'], env: [{name: REALM, value: 007}], provideClusterInfo: true, installHint: Ask us.}");
  }

  @Test
  void aPluginGetsItsArgumentsAndIsRunAgainWhenItsTokenHasExpired() throws IOException {
    plugin(
        """
        echo "$KUBERNETES_EXEC_INFO" >>"$0.runs"
        echo "{\\"status\\": {\\"token\\": \\"$1 $REALM $(grep -c . "$0.runs")\\"}}"
        """);
    server.on("GET " + JOBS + "/a", "{kind: Job, metadata: {name: a, namespace: default}}");
    String events = "GET /api/v1/namespaces/default/events";
    server.raw(events, 401, "").on(events, list());

    server.run("vcctl job view a").succeeded();

    assertThat(server.requests)
        .extracting(request -> request.headers().getFirst("Authorization"))
        .containsExactly("Bearer a b;c 007 1", "Bearer a b;c 007 1", "Bearer a b;c 007 2");
    assertThat(folder.resolve("plugin.runs"))
        .content()
        .contains(
            "\"kind\":\"ExecCredential\"",
            "127.0.0.1:" + server.port(),
            "certificate-authority-data");
  }

  @Test
  void aPluginThatFailsIsNamedAndItsOutputIsNotShown() throws IOException {
    plugin("exit 3");
    server.run(LIST).failed(Exit.NO_CLUSTER, "./plugin ended with code 3");
    plugin("echo hunter2");
    assertThat(server.run(LIST).err()).contains("did not print JSON").doesNotContain("hunter2");
    Files.delete(folder.resolve("plugin"));
    server.run(LIST).failed(Exit.NO_CLUSTER, "is it installed? Ask us.");
  }

  @Test
  void theFirstKubeconfigThatSaysAThingCounts() throws IOException {
    Path first =
        Files.writeString(folder.resolve("first"), "users: [{name: me, user: {token: first}}]");
    String files = folder.resolve("absent") + ":" + first + ":" + folder.resolve("config");

    Run.of(Map.of("KUBECONFIG", files), "", LIST.split(" ")).succeeded();

    assertThat(server.last().headers().getFirst("Authorization")).isEqualTo("Bearer first");
  }

  @Test
  void theCurrentContextsNamespaceCountsOnlyWhenAskedFor() throws IOException {
    server.on("GET " + JOBS.replace("default", "team"), list());
    Path config = folder.resolve("config");
    Files.writeString(
        config,
        Files.readString(config).replace("current-context: plain", "current-context: team"));

    assertThat(server.run(LIST).err()).contains("not your context's team");
    server.run("vcctl --context team job list").succeeded();
    for (String wish : List.of("true", "false")) {
      Map<String, String> variables = server.variables();
      variables.put("VCCTL_NAMESPACE_FROM_CONTEXT", wish);
      Run.of(variables, "", LIST.split(" ")).succeeded();
    }

    assertThat(server.lines())
        .extracting(line -> line.split("/")[5])
        .containsExactly("default", "team", "team", "default");
  }

  @Test
  void aProxyCarriesTheConnection() throws Exception {
    try (var proxy = new ServerSocket(0, 1, LOOPBACK)) {
      var asked =
          new FutureTask<>(() -> tunnel(proxy.accept(), new Socket(LOOPBACK, server.port())));
      Thread.ofVirtual().start(asked);
      server.configure(
          TRUSTED + ", proxy-url: 'http://a:b@127.0.0.1:" + proxy.getLocalPort() + "'", "token: t");

      server.run(LIST).succeeded();

      assertThat(asked.get())
          .startsWith("CONNECT 127.0.0.1:" + server.port())
          .contains("Basic YTpi");
    }
  }

  private static String tunnel(Socket client, Socket target) throws IOException {
    String head = answer(client, "\r\n");
    Thread.ofVirtual()
        .start(
            new FutureTask<>(() -> client.getInputStream().transferTo(target.getOutputStream())));
    Thread.ofVirtual()
        .start(
            new FutureTask<>(() -> target.getInputStream().transferTo(client.getOutputStream())));
    return head;
  }

  @Test
  void whatIsMissingIsSaidInOneLine() throws IOException {
    Run.of(Map.of(), "", LIST.split(" "))
        .failed(Exit.NO_CLUSTER, "no cluster to use", ".kube/config");
    server
        .run(LIST + " -k " + folder.resolve("absent"))
        .failed(Exit.NO_CLUSTER, "absent: there is no such file");
    server.run(LIST + " --context other").failed(Exit.NO_CLUSTER, "has no context \"other\"");
    server
        .run("vcctl jobflow list")
        .failed(Exit.NO_CLUSTER, "lacks the CRD jobflows.flow.volcano.sh");
    try (var deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(LOOPBACK, 0));
      server
          .run(LIST + " -s 127.0.0.1:" + deaf.getLocalPort())
          .failed(Exit.NO_CLUSTER, "cannot reach the cluster at 127.0.0.1:");
    }
    server.configure(TRUSTED, "client-certificate: ca.crt");
    server.run(LIST).failed(Exit.NO_CLUSTER, "no unencrypted private key");
    Files.writeString(folder.resolve("config"), "contexts: [\n");
    server.run(LIST).failed(Exit.NO_CLUSTER, "cannot read the kubeconfig", "line 2");
  }

  @Test
  void aBusyServerIsAskedAgainAndOtherOddAnswersAreReported() {
    String queues = "GET /apis/scheduling.volcano.sh/v1beta1/queues";
    server
        .raw(queues, 429, "")
        .on(queues, list())
        .raw(queues, 200, "<html>")
        .raw(queues, 401, "")
        .raw(queues, 502, "Bad\ngateway");

    server.run("vqueues").succeeded();
    server.run("vqueues").failed(Exit.NO_CLUSTER, "does not answer as an API server");
    server.run("vqueues").failed(Exit.NO_CLUSTER, "log in again");
    server.run("vqueues").failed(Exit.NO_CLUSTER, "502: Bad gateway");
  }

  @Test
  void withoutAnAuthorityTheMachinesAreTrusted() throws IOException {
    server.configure("disable-compression: true", "token: t");
    Map<String, String> variables = server.variables();
    variables.put("SSL_CERT_FILE", folder.resolve("ca.crt").toString());

    server.run(LIST).failed(Exit.NO_CLUSTER, "certification path");
    Run.of(variables, "", LIST.split(" ")).succeeded();
  }

  @Test
  void aPluginMayPromptIfTheInputIsATerminal() throws IOException {
    plugin("echo \"$KUBERNETES_EXEC_INFO\" >\"$0.runs\"; echo '{\"status\": {\"token\": \"t\"}}'");
    server.configure(TRUSTED, "exec: {command: ./plugin, interactiveMode: Always}");
    Map<String, String> variables = server.variables();
    variables.put("VCCTL_INTERACTIVE", "true");

    server.run(LIST).failed(Exit.NO_CLUSTER, "needs a terminal");
    Run.of(variables, "", LIST.split(" ")).succeeded();

    assertThat(folder.resolve("plugin.runs")).content().contains("\"interactive\":true");
  }

  @Test
  void aBareAddressWithoutTlsSettingsIsPlainAndGetsNoSecret() throws Exception {
    server.configure("disable-compression: true", "token: hunter2, as: ana");
    try (var plain = new ServerSocket(0, 1, LOOPBACK)) {
      var asked =
          new FutureTask<>(() -> {
            try (Socket client = plain.accept()) {
              return answer(client, "\r\n{\"kind\": \"List\"}");
            }
          });
      Thread.ofVirtual().start(asked);

      server.run(LIST + " -s 127.0.0.1:" + plain.getLocalPort()).succeeded();

      assertThat(asked.get())
          .startsWith("GET " + JOBS)
          .contains("Impersonate-User: ana")
          .doesNotContain("hunter2");
    }
  }

  /** Gives the head of the request. */
  private static String answer(Socket client, String rest) throws IOException {
    String head = "";
    while (!head.endsWith("\r\n\r\n")) {
      head += (char) client.getInputStream().read();
    }
    client.getOutputStream().write(("HTTP/1.1 200 OK\r\n" + rest).getBytes(UTF_8));
    return head;
  }
}
