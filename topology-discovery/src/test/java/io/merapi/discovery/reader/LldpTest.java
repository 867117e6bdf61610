package io.merapi.discovery.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.discovery.graph.Fabric;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LldpTest {
  private static final String BODY =
      """
      {"chassis": {"tor": {"id": {"type": "mac", "value": "0A:01"}, "capability": {"type": "Bridge", "enabled": true}}},
       "port": {"id": {"type": "ifname", "value": "swp1"}}}\
      """;

  private static List<Neighbour> read(String json) throws IOException {
    return Lldp.neighbours(new ByteArrayInputStream(json.getBytes(StandardCharsets.UTF_8)));
  }

  private static Neighbour sees(String localPort, String name, String remotePort) {
    return new Neighbour(localPort, "id-" + name, name, remotePort, false, false);
  }

  @Test
  void everyShapeGivesTheSameNeighbour() throws IOException {
    List<String> shapes =
        List.of(
            "{\"lldp\": {\"interface\": {\"p0\": %s}}}".formatted(BODY),
            "{\"lldp\": {\"interface\": [{\"p0\": %s}]}}".formatted(BODY),
            "\ufeff[root@gpu ~]# lldpctl -f json\r\n{\"lldp\": {\"interface\": {\"p0\": %s}}}\r\n[root@gpu ~]#"
                .formatted(BODY),
            """
            {"lldp": [{"interface": [{"name": "p0",
              "chassis": [{"id": [{"type": "mac", "value": "0a:01"}], "name": [{"value": "tor"}]}],
              "port": [{"id": [{"type": "mac", "value": "0a:02"}], "descr": [{"value": "swp1"}]}]}]}]}\
            """);
    for (String shape : shapes) {
      assertThat(read(shape))
          .as(shape)
          .containsExactly(new Neighbour("p0", "0a:01", "tor", "swp1", false, false));
    }
  }

  @Test
  void aNeighbourNeedsNoName() throws IOException {
    assertThat(
            read(
                """
                {"lldp": {"interface": {"p0": {
                  "chassis": {"id": {"value": "0a:01"}, "capability": [{"type": "Station", "enabled": true}]},
                  "port": {"auto-negotiation": {"current": "1000BaseTFD - Four-pair"}}}}}}\
                """))
        .containsExactly(new Neighbour("p0", "0a:01", "", "", true, true));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{\"lldp\": {}}", "{\"lldp\": [{}]}", "{\"lldp\": {\"interface\": null}}"})
  void aHostMayHaveNoNeighbour(String json) throws IOException {
    assertThat(read(json)).isEmpty();
  }

  @Test
  void aCutNamesItsLine() {
    assertThatThrownBy(() -> read("$ lldpctl -f json\n{\n\"lldp\": {"))
        .hasMessage("line 3: the JSON is cut off");
  }

  @Test
  void aHostsManagementLinksAreLeftOut() {
    Fabric fabric =
        LldpFabric.of(
            Map.of(
                "gpu",
                List.of(
                    sees("eth0", "leaf", "swp1"),
                    sees("oob_net0", "oob", "swp1"),
                    new Neighbour("eno1", "id-office", "office", "Gi1/0/1", false, true))),
            List.of());

    assertThat(fabric.links()).containsExactly(new Fabric.Link("gpu", "id-leaf"));
  }

  @Test
  void switchesGiveTheUpperTiersAndTheHostsThatSayNothing() {
    Fabric fabric =
        LldpFabric.of(
            List.of(
                new Lldp.Dump("gpu-1", "", List.of(sees("p0", "leaf.example", "swp1"))),
                new Lldp.Dump(
                    "leaf",
                    "",
                    List.of(
                        sees("swp1", "gpu-1", "p0"),
                        sees("swp2", "gpu-2", "eth0"),
                        sees("swp49", "spine", "Ethernet1/1"),
                        sees("eth0", "office", "swp7"))),
                new Lldp.Dump("office", "", List.of(sees("swp7", "leaf.example", "eth0")))));

    assertThat(fabric.links())
        .containsExactly(
            new Fabric.Link("gpu-1", "id-leaf.example"),
            new Fabric.Link("gpu-2", "id-leaf.example"));
    assertThat(fabric.trunks()).containsExactly(new Fabric.Trunk("id-leaf.example", "id-spine"));
  }
}
