package io.merapi.discovery.configuration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.merapi.discovery.graph.Source;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
  private static final String UFM =
      """
        - source: ufm
          enabled: true
          interval: 10m
          credentials:
            secretRef: {name: login, namespace: network}
          config:
            endpoint: https://ufm:8080
      """;
  private static final String LABEL =
      """
        - source: label
          enabled: true
          config:
            networkTopologyTypes:
              halls:
                - nodeLabel: hall
                - nodeLabel: rack
                - nodeLabel: kubernetes.io/hostname
      """;

  private static Configuration next(Configuration before, String entries) {
    return before.next("networkTopologyDiscovery:\n" + entries, "own");
  }

  private static Configuration read(String entries) {
    return next(Configuration.NONE, entries);
  }

  private static Settings.Ufm ufm(Configuration configuration) {
    return (Settings.Ufm) configuration.entry(Source.UFM).orElseThrow().settings();
  }

  @Test
  void readsVolcanosFormat() {
    Configuration read =
        read(UFM + "  - {source: roce, enabled: false, config: {endpoint: x, token: y}}\n" + LABEL);

    assertThat(read.entries())
        .extracting(Entry::source, Entry::interval)
        .containsExactly(
            tuple(Source.UFM, Duration.ofMinutes(10)), tuple(Source.LABEL, Duration.ofHours(1)));
    assertThat(ufm(read).secret()).hasToString("network/login");
    assertThat(read.errors()).isEmpty();
    assertThat(read.warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ufm:8080", "https://ufm:8080/", "https://ufm:8080/ufmRest/"})
  void anEndpointMayBeWrittenInSeveralWays(String endpoint) {
    assertThat(ufm(read(UFM.replace("https://ufm:8080", endpoint))).endpoint())
        .hasToString("https://ufm:8080");
  }

  @Test
  void aSecretIsBesideTheConfigMapUnlessItSaysWhere() {
    assertThat(ufm(read(UFM.replace(", namespace: network", ""))).secret())
        .hasToString("own/login");
  }

  @Test
  void warnsOfUnknownKeysAndOfWhatIsUnsafe() {
    Configuration read =
        read(
            UFM
                + "      insecureSkipVerify: yes\n      password: hunter2\n"
                + "  - {source: ibnetdiscover, enabled: true, config: {command: rm}}\nother: 1\n");

    assertThat(read.entries()).hasSize(2);
    assertThat(String.join("\n", read.warnings()))
        .contains(
            "other is not supported",
            "ufm: config.password is not supported",
            "ufm: insecureSkipVerify is on",
            "ibnetdiscover: config.command is not supported")
        .doesNotContain("hunter2");
    assertThat(read(UFM.replace("https", "http")).warnings())
        .singleElement()
        .asString()
        .contains("not HTTPS");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          10m           | 10                 | interval must be a duration
          10m           | 1ms                | interval must be at least 1s
          enabled: true | enabled: perhaps   | enabled must be true or false
          enabled: true | enable: true       | enabled must be given
          https://ufm   | https://a:hunter2@ufm | config.endpoint must be an address
          https://ufm   | ftp://ufm          | config.endpoint must be an address
          endpoint      | address            | config.endpoint must be given
          name: login   | name: [login]      | credentials.secretRef.name must be a single value
          """)
  void aBadEntryKeepsItsLastSettingsAndStopsNoOther(String good, String bad, String error) {
    Configuration before = read(UFM);

    Configuration after = next(before, UFM.replace(good, bad) + LABEL);

    assertThat(after.errors())
        .singleElement()
        .asString()
        .contains("ufm: " + error, "last good")
        .doesNotContain("hunter2");
    assertThat(after.entries()).hasSize(2).startsWith(before.entries().getFirst());
    assertThat(read(UFM.replace(good, bad) + LABEL).entries())
        .extracting(Entry::source)
        .containsExactly(Source.LABEL);
  }

  @Test
  void anUnknownOrRepeatedSourceIsLeftOut() {
    Configuration read = read("  - {source: magic, enabled: true}\n  - 7\n" + LABEL + LABEL);

    assertThat(read.entries()).extracting(Entry::source).containsExactly(Source.LABEL);
    assertThat(String.join("\n", read.errors()))
        .contains("'magic' is not a source", "networkTopologyDiscovery[1]", "must not repeat");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                            | networkTopologyDiscovery must be given
          networkTopologyDiscovery: [   | line 1
          networkTopologyDiscovery: ufm | must be a list
          - source                      | must be a mapping
          """)
  void aBadFileKeepsTheLastGoodOne(String text, String error) {
    Configuration before = read(UFM + LABEL);

    Configuration after = before.next(text, "own");

    assertThat(after.entries()).isEqualTo(before.entries());
    assertThat(after.errors()).singleElement().asString().contains(error, "last good");
  }
}
