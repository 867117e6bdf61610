package io.merapi.discovery.render;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.Names;
import io.merapi.discovery.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.yaml.YAMLMapper;

class RenderTest {
  private static final String DUMP = "src/test/resources/two-leaves.txt";
  private static final String NODES =
      """
      apiVersion: v1
      kind: List
      items:
      - metadata:
          name: gpu-1.example
          labels: {rack: 010, volcano.sh/tor: t1, nvidia.com/gpu.clique: u.1}
          annotations:
            %s: '[{"localPort": "p0", "chassisId": "0a:01", "systemName": "tor"}]'
      - metadata:
          name: gpu-2.example
          annotations: {%s: u.1}
      """
          .formatted(Names.LLDP_NEIGHBOURS, Names.NVLINK_DOMAIN);

  private final StringWriter errors = new StringWriter();
  @TempDir private Path scratch;

  private String render(int status, String... arguments) {
    StringWriter output = new StringWriter();
    int exit =
        new Main()
            .commandLine()
            .setOut(new PrintWriter(output))
            .setErr(new PrintWriter(errors, true))
            .execute(
                Stream.concat(Stream.of("render"), Stream.of(arguments)).toArray(String[]::new));
    assertThat(exit).as("%s", errors).isEqualTo(status);
    return output.toString();
  }

  private String file(String name, String text) throws IOException {
    return Files.writeString(scratch.resolve(name), text).toString();
  }

  @Test
  void showsAnOutlineAndKeepsWarningsApart() {
    assertThat(render(0, "--source", "ibnetdiscover", "--file", DUMP))
        .isEqualTo(
            """
            spine-director-l01-u2 (tier 2, spine, 3 hosts)
              leaf-0000000000000b00 (tier 1, leaf, 1 host)
                gpu-3
              leaf-leaf-a (tier 1, leaf, 2 hosts)
                gpu-1
                gpu-2
            """);
    assertThat(errors.toString())
        .contains("unnamed adapters", "left out: 1", "3 hosts in 2 leaf groups");
  }

  @Test
  void jsonAndYamlAreTheSameListOfHyperNodes() {
    JsonNode list =
        new JsonMapper()
            .readTree(render(0, "--source", "ibnetdiscover", "--file", DUMP, "-o", "json"));

    assertThat(list.path("kind").asString()).isEqualTo("List");
    assertThat(list.path("items").path(0))
        .isEqualTo(
            new YAMLMapper()
                .readTree(
                    """
                    apiVersion: topology.volcano.sh/v1alpha1
                    kind: HyperNode
                    metadata:
                      name: leaf-0000000000000b00
                      labels: {volcano.sh/network-topology-source: ibnetdiscover}
                    spec:
                      tier: 1
                      tierName: leaf
                      members: [{type: Node, selector: {exactMatch: {name: gpu-3}}}]
                    """));
    assertThat(
            new YAMLMapper()
                .readTree(render(0, "--source", "ibnetdiscover", "--file", DUMP, "-o", "yaml")))
        .isEqualTo(list);
  }

  @Test
  void dotHasAnEdgeForEachMember() {
    assertThat(
            render(0, "--source", "ibnetdiscover", "--file", DUMP, "-o", "dot")
                .lines()
                .filter(line -> line.contains("->")))
        .hasSize(5)
        .contains("  \"hypernode/leaf-leaf-a\" -> \"gpu-2\";");
  }

  @Test
  void savedNodesServeThreeSources() throws IOException {
    String nodes = file("nodes.yaml", NODES);

    assertThat(render(0, "--source", "label", "--file", nodes))
        .startsWith("tor-tier1-t1 (tier 1, volcano.sh/tor, 1 host)");
    assertThat(render(0, "--source", "nvlink", "--file", nodes))
        .startsWith("nvlink-u-1 (tier 1, nvlink, 2 hosts)");
    assertThat(render(0, "--source", "roce", "--file", nodes))
        .startsWith("leaf-tor (tier 1, leaf, 1 host)");
  }

  @Test
  void aCompressedLldpDumpIsOfTheHostThatItIsNamedAfter() throws IOException {
    Path dump = scratch.resolve("gpu-1.json.gz");
    try (var file = new GZIPOutputStream(Files.newOutputStream(dump))) {
      file.write(
          """
          {"lldp": {"interface": {"ens1": {"chassis": {"tor": {"id": {"value": "1"}}}}}}}
          """
              .getBytes(StandardCharsets.UTF_8));
    }

    assertThat(render(0, "--source", "roce", "--file", dump.toString()))
        .isEqualTo("leaf-tor (tier 1, leaf, 1 host)\n  gpu-1\n");
  }

  @Test
  void labelsComeFromAConfigMap() throws IOException {
    String configuration =
        file(
            "map.yaml",
            """
            kind: ConfigMap
            data:
              volcano-controller.conf: |
                networkTopologyDiscovery:
                - source: label
                  config:
                    networkTopologyTypes:
                      dc: [{nodeLabel: rack}, {nodeLabel: kubernetes.io/hostname}]
            """);

    assertThat(
            render(
                0,
                "--source",
                "label",
                "--file",
                file("nodes.yaml", NODES),
                "--config",
                configuration))
        .startsWith("dc-tier1-010 (tier 1, rack, 1 host)");
  }

  @Test
  void severalSourcesGiveOneTreeOfTheGivenNodes() throws IOException {
    String nodes = file("nodes.yaml", NODES);

    assertThat(
            render(
                0,
                "--source",
                "ibnetdiscover",
                "--file",
                DUMP,
                "--source",
                "nvlink",
                "--file",
                nodes,
                "--nodes",
                nodes))
        .isEqualTo(
            """
            spine-director-l01-u2 (tier 3, spine, 2 hosts)
              leaf-leaf-a (tier 2, leaf, 2 hosts)
                nvlink-u-1 (tier 1, nvlink, 2 hosts)
                  gpu-1.example
                  gpu-2.example
            """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ufm", "ibnetdiscover", "lldp", "label", "nvlink"})
  void aFileOfAnotherKindIsOneLineOfErrorAndNoTree(String source) throws IOException {
    String file = file("other.json", "{\"hello\": 1}");

    assertThat(render(1, "--source", source, "--file", file, "-o", "json")).isEmpty();
    assertThat(errors.toString()).hasLineCount(1).contains(file + ": ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[]",
        "[null, {\"description\": null}]",
        """
        {"total_resources": 2, "data": [{"description": "Computer", "system_name": "a", "peer_node_name": "b"}]}
        """
      })
  void aReplyOfUfmThatLacksPortsIsAnError(String reply) throws IOException {
    assertThat(render(1, "--source", "ufm", "--file", file("ports.json", reply))).isEmpty();
    assertThat(errors.toString()).hasLineCount(1).contains("ports.json: ");
  }

  @Test
  void aDumpMayBeCompressedAsForTheDaemon() throws IOException {
    Path compressed = scratch.resolve("dump.gz");
    try (var bytes = new GZIPOutputStream(Files.newOutputStream(compressed))) {
      Files.copy(Path.of(DUMP), bytes);
    }

    assertThat(render(0, "--source", "ibnetdiscover", "--file", compressed.toString()))
        .isEqualTo(render(0, "--source", "ibnetdiscover", "--file", DUMP));
  }
}
