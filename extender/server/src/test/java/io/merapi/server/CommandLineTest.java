package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.kube.StartupException;
import io.merapi.kube.http.Tls;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class CommandLineTest {
  private final StringWriter output = new StringWriter();
  private final CommandLine command =
      new Main().commandLine().setOut(new PrintWriter(output)).setErr(new PrintWriter(output));

  @Test
  void helpListsTheFlagsWithTheirDefaults() {
    assertThat(command.execute("--help")).isZero();
    assertThat(output.toString()).contains("Usage: extender", "--scheduler-conf", "127.0.0.1:8888");
  }

  @Test
  void everyFlagIsInTheManual() throws IOException {
    List<String> flags =
        command.getCommandSpec().options().stream().map(flag -> "`" + flag.longestName()).toList();
    assertThat(Files.readString(Path.of("../../docs/configuration.md"))).contains(flags);
  }

  @Test
  void versionNamesTheProgram() {
    assertThat(command.execute("--version")).isZero();
    assertThat(output.toString()).startsWith("Merapi extender ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          --colour                | Unknown option
          --bind-timeout=30       | "30" is not a duration
          --extender-address=8888 | "8888" is not an address
          """)
  void aFlagThatCannotBeReadIsAUsageError(String flag, String message) {
    assertThatThrownBy(() -> command.parseArgs(flag))
        .isInstanceOf(CommandLine.ParameterException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          --extender-address=:8888        | is not on loopback
          --extender-address=[::]:8888    | is not on loopback
          --extender-address=192.0.2.1:80 | is not on loopback
          --extender-address=:8888 --extender-tls-cert=c --extender-tls-key=k | is not on loopback
          --extender-address=:8888 --extender-client-ca=a | --extender-client-ca needs
          --extender-tls-cert=c           | give both --extender-tls-cert
          --webhook-tls-key=k             | give both --webhook-tls-cert
          --scheduler-conf=pom.xml --scheduler-conf-configmap=a/b | not both
          --scheduler-conf-configmap=name | must be NAMESPACE/NAME
          --usage-configmap=name          | must be NAMESPACE/NAME
          --scheduler-conf=absent.conf    | absent.conf is not a file
          --scheduler-name=volcano,merapi | takes one name
          --scheduler-name=               | takes one name
          --direct-scheduler-name=volcano | is no --scheduler-name
          --direct-scheduler-name= --direct-by-default | needs a --direct-scheduler-name
          --bind-timeout=999ms            | from 1s to 14m
          --bind-timeout=15m              | from 1s to 14m
          --lease=a/b                     | give all of --lease
          --lease=b --peer-address=h:1 --peer-tls-directory=d   | must be NAMESPACE/NAME
          --lease=a/b --peer-address=:1 --peer-tls-directory=d  | needs a host and a port
          --lease=a/b --peer-address=h:0 --peer-tls-directory=d | needs a host and a port
          --lease=a/b --peer-address=h:1  | either --certificate-secret or --peer-tls-directory
          --certificate-secret=name       | must be NAMESPACE/NAME
          --webhook-configuration=w       | needs --certificate-secret
          --webhook-configuration=w --certificate-secret=a/b --webhook-tls-cert=c --webhook-tls-key=k | does not go with
          --certificate-lifetime=30s      | from 1m to 87600h
          --shadow --certificate-secret=a/b | serves no webhook
          --sidecar-address=:8888         | must be on loopback
          --lease-duration=1s             | from 5s to 10m
          --shadow --lease=a/b --peer-address=h:1 --peer-tls-directory=d | takes no lease
          """)
  void flagsThatDoNotGoTogetherAreRefused(String flags, String message) {
    assertThatThrownBy(parse(flags)::validate)
        .isInstanceOf(StartupException.class)
        .hasMessageContaining(message);
  }

  @Test
  void loopbackNeedsNoCertificates() {
    for (String address : List.of("127.0.0.1:1", "[::1]:1", "localhost:1")) {
      Options options = parse("--extender-address=" + address);
      options.validate();
      assertThat(options.extenderTls()).isNull();
    }
  }

  @Test
  void clientCertificatesAllowAnyAddress() {
    Options options =
        parse(
            "--extender-address=:8888 --extender-tls-cert=c --extender-tls-key=k --extender-client-ca=a");
    options.validate();
    assertThat(options.extenderTls()).extracting(Tls::origin).isEqualTo("c");
  }

  @Test
  void schedulerNamesReplaceTheDefault() {
    assertThat(namesOf("--bind-timeout=1m")).containsExactly("volcano", "agent-scheduler");
    assertThat(namesOf("--scheduler-name=a --scheduler-name=b"))
        .containsExactly("a", "b", "a-direct");
    assertThat(namesOf("--direct-scheduler-name=")).containsExactly("volcano");
    assertThat(
            parse("--scheduler-name=volcano --scheduler-name=agent-scheduler")
                .schedulerNames()
                .direct())
        .isNull();
  }

  private static List<String> namesOf(String flags) {
    return parse(flags).schedulerNames().all();
  }

  /** Only parses, so that no test can start the extender against the cluster of whoever runs it. */
  private static Options parse(String flags) {
    CommandLine command = new Main().commandLine();
    command.parseArgs(flags.split(" "));
    return (Options) command.getMixins().get("options");
  }
}
