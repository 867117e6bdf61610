package io.merapi.hub.member;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.Config;
import io.merapi.kube.Serialization;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KubeconfigsTest {
  private static final String SERVER = "server: 'https://east.example:6443'";

  private static String kubeconfig(String cluster, String user) {
    return """
    current-context: east
    contexts: [{name: east, context: {cluster: east, user: hub}}]
    clusters: [{name: east, cluster: {%s}}]
    users: [{name: other, user: {exec: {command: login}}}, {name: hub, user: {%s}}]
    """
        .formatted(cluster, user);
  }

  private static Access read(String text) {
    return Kubeconfigs.read(text.getBytes(StandardCharsets.UTF_8));
  }

  @Test
  void onlyWhatTheContextNamesIsUsedAndNothingOfTheHubsOwn() {
    Access access = read(kubeconfig(SERVER + ", tls-server-name: kubernetes", "token: hunter2"));
    Config config = access.toConfig();

    assertThat(config.getMasterUrl()).isEqualTo("https://east.example:6443/");
    assertThat(config.getOauthToken()).isEqualTo("hunter2");
    assertThat(config.getTlsServerName()).isEqualTo("kubernetes");
    assertThat(config.isTrustCerts()).isFalse();
    assertThat(config.refresh().getCaCertFile()).isNull();
    assertThat(access.toString()).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                                           | exec: {command: hunter2}             | exec is refused, as it would run a command
                                           | auth-provider: {name: hunter2}       | auth-provider is refused, as it would run a command
                                           | token: a, tokenFile: /hunter2        | tokenFile is refused, as it would read a file
                                           | client-certificate: /hunter2         | client-certificate is refused
                                           | client-key: /hunter2                 | client-key is refused
          certificate-authority: /hunter2  | token: a                             | certificate-authority is refused
          proxy-url: hunter2               | token: a                             | proxy-url is not supported
                                           | token: a, as: hunter2                | as is not supported
                                           | token: hunter2 hunter2               | white space
                                           | token: [hunter2]                     | token must be text
                                           | client-key-data: hunter2             | must be PEM
                                           | token: null                          | it needs a token
                                           | token: hunter2, token: hunter2       | malformed near line 4
                                           | <<: {exec: {command: hunter2}}       | is
          """)
  void aRefusalNamesTheFieldAndQuotesNoValue(String ofTheCluster, String user, String words) {
    String text = kubeconfig(ofTheCluster == null ? SERVER : SERVER + ", " + ofTheCluster, user);

    assertThatThrownBy(() -> read(text))
        .hasMessageContaining(words)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "http://east.example",
    "file:///etc/passwd",
    "https://user:hunter2@east.example",
    "east.example"
  })
  void theServerMustSpeakHttps(String url) {
    assertThatThrownBy(() -> read(kubeconfig("server: '%s'".formatted(url), "token: a")))
        .hasMessage("its server must be such as https://HOST:PORT");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kubeconfig-secretreader | east  | name: logins, key: value                   | ''
          kubeconfig-secretreader | thief | name: logins, key: value                   | is for another server
          kubeconfig-secretreader | east  | name: logins, key: value, context: absent  | lacks the context
          kubeconfig-secretreader | east  | name: logins, key: value, namespace: other | must be in namespace fleet
          secretreader            | east  | clusterName: logins                        | has no key "token"
          secretreader            | thief | clusterName: logins                        | have the profile's name
          secretreader            | east  | clusterName: absent                        | Secret absent beside it
          kubelogin               | east  | name: logins                               | would run a command
          """)
  void aProfileIsReadByItsProvider(String provider, String owner, String settings, String fault) {
    ClusterProfile profile =
        Serialization.shared()
            .unmarshal(
                """
                metadata: {name: %1$s, namespace: fleet}
                status:
                  credentialProviders:
                  - name: %2$s
                    cluster:
                      server: https://%1$s.example:6443/
                      extensions: [{name: client.authentication.k8s.io/exec, extension: {%3$s}}]
                """
                    .formatted(owner, provider, settings),
                ClusterProfile.V1Alpha1.class);
    String content =
        Base64.getEncoder()
            .encodeToString(kubeconfig(SERVER, "token: a").getBytes(StandardCharsets.UTF_8));
    Secret secret =
        new SecretBuilder()
            .withNewMetadata()
            .withName("logins")
            .addToAnnotations("merapi.io/cluster-profile", "east")
            .endMetadata()
            .withType("Opaque")
            .addToData("value", content)
            .build();

    Registration registration =
        Registration.of(profile, name -> Optional.of(secret).filter(_ -> name.equals("logins")));

    assertThat(registration.fault()).contains(fault);
    assertThat(registration.access())
        .isEqualTo(
            fault.isEmpty()
                ? new Access(
                    new Access.Server("https://east.example:6443", "", "", false), "a", "", "")
                : null);
  }
}
