package io.merapi.controllers.plugin;

import static io.merapi.controllers.plugin.Trial.task;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.vertx.core.net.impl.pkcs1.PrivateKeyParser;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.spec.RSAPrivateCrtKeySpec;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SshPluginTest {
  private static final String PRIVATE =
      "\"--ssh-private-key=-----BEGIN OPENSSH PRIVATE KEY-----\\r\\nc2VjcmV0\\r\\n-----END OPENSSH PRIVATE KEY-----\"";

  @Test
  void theKeysAreAPairAndNoOtherJobs() {
    Trial trial = Trial.of("ssh: []", task("a", 1));
    Map<String, String> files = trial.data();

    RSAPrivateCrtKeySpec key =
        PrivateKeyParser.getRSAKeySpec(
            Base64.getMimeDecoder()
                .decode(files.getOrDefault("id_rsa", "").replaceAll("-----.*-----", "")));
    ByteBuffer wire =
        ByteBuffer.wrap(
            Base64.getDecoder()
                .decode(files.getOrDefault("id_rsa.pub", "").strip().replace("ssh-rsa ", "")));

    assertThat(new String(field(wire), US_ASCII)).isEqualTo("ssh-rsa");
    assertThat(new BigInteger(field(wire))).isEqualTo(key.getPublicExponent());
    assertThat(new BigInteger(field(wire))).isEqualTo(key.getPrimeP().multiply(key.getPrimeQ()));
    assertThat(key.getModulus().bitLength()).isEqualTo(2048);
    assertThat(files.get("authorized_keys")).isEqualTo(files.get("id_rsa.pub"));
    assertThat(trial.data().get("id_rsa")).isNotEqualTo(files.get("id_rsa"));
  }

  @Test
  void theConfigurationHasAnAliasForEachPodAndPatternsForLaterOnes() {
    Trial trial =
        Trial.of(
            "ssh: [--ssh-port, '2022', %s]".formatted(PRIVATE),
            task("w", 1),
            task("w-x", 0, "subdomain: far"));

    assertThat(trial.data().get("config"))
        .isEqualTo(
            """
            StrictHostKeyChecking no
            UserKnownHostsFile /dev/null
            Host job-w-0
              HostName job-w-0.job
              Port 2022
            Host job-w-x-* !*.*
              HostName %h.far
              Port 2022
            Host job-w-x-*.far
              HostName %h
              Port 2022
            Host job-w-* !*.*
              HostName %h.job
              Port 2022
            Host job-w-*.job
              HostName %h
              Port 2022
            """);
  }

  @ParameterizedTest
  @ValueSource(ints = {-10, 0, 65_536})
  void aNumberThatIsNoPortMeansTheUsualOne(int port) {
    Trial trial = Trial.of("ssh: [--ssh-port=%d, %s]".formatted(port, PRIVATE), task("a", 1));

    assertThat(trial.data().get("config")).contains("Port 22\n").doesNotContain("Port " + port);
    assertThat(trial.warnings()).anyMatch(warning -> warning.endsWith("so 22 is used"));
  }

  @Test
  void theConfigurationOfAHugeJobStaysSmall() {
    assertThat(Trial.of("ssh: [%s]".formatted(PRIVATE), task("a", 1_000_000)).data().get("config"))
        .hasSizeLessThan(64 * 1024);
  }

  @ParameterizedTest
  @CsvSource({"'', /root/.ssh, 600", "--ssh-key-file-path=/home/me/.ssh, /home/me/.ssh, 644"})
  void onlyRootsKeysAreHiddenFromOthers(String argument, String path, String mode) {
    PodSpec pod = Trial.of("ssh: [%s]".formatted(argument), task("a", 1)).pod("a", 0).getSpec();

    assertThat(pod.getContainers().getFirst().getVolumeMounts())
        .extracting(VolumeMount::getMountPath)
        .containsExactly(path);
    assertThat(pod.getVolumes().getFirst().getSecret().getDefaultMode())
        .isEqualTo(Integer.parseInt(mode, 8));
  }

  @Test
  void aUsersKeysAreStoredAsOpenSshWantsThem() {
    Trial trial =
        Trial.of(
            "ssh: [%s, '--ssh-public-key=ssh-ed25519 AAAA me@lab']".formatted(PRIVATE),
            task("a", 1));

    assertThat(trial.data())
        .containsEntry(
            "id_rsa",
            "-----BEGIN OPENSSH PRIVATE KEY-----\nc2VjcmV0\n-----END OPENSSH PRIVATE KEY-----\n")
        .containsEntry("authorized_keys", "ssh-ed25519 AAAA me@lab\n");
    assertThat(trial.warnings()).isEmpty();
  }

  @Test
  void halfAPairIsWarnedOf() {
    assertThat(Trial.of("ssh: [%s]".formatted(PRIVATE), task("a", 1)).warnings())
        .singleElement(STRING)
        .contains("without --ssh-public-key");
    assertThat(Trial.of("ssh: ['--ssh-public-key=ssh-rsa AAAA']", task("a", 1)).warnings())
        .singleElement(STRING)
        .contains("has no effect");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--ssh-public-key=ssh-rsa c2VjcmV0\\nssh-rsa BBBB",
        "--ssh-public-key=command=true ssh-rsa c2VjcmV0",
        "--ssh-private-key=c2VjcmV0",
        "--ssh-key-file-path=~/.ssh",
        "--ssh-key-file-path=/a\\nb",
        "--ssh-port=22\\nProxyCommand true"
      })
  void aValueThatIsMoreThanTextIsRefusedWithoutBeingQuoted(String argument) {
    assertThat(Trial.of("ssh: [%s, \"%s\"]".formatted(PRIVATE, argument), task("a", 1)).faults())
        .singleElement(STRING)
        .contains(argument.substring(0, argument.indexOf('=')) + " must be")
        .doesNotContain("c2VjcmV0");
  }

  private static byte[] field(ByteBuffer wire) {
    byte[] field = new byte[wire.getInt()];
    wire.get(field);
    return field;
  }
}
