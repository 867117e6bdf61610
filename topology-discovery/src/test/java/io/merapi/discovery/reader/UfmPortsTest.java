package io.merapi.discovery.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.discovery.graph.Fabric;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UfmPortsTest {
  private static final String LEAF = "0000000000000a00";
  private static final String SPINE = "0000000000000c00";

  private final UfmPorts ports = new UfmPorts();

  private UfmPorts.Page read(String reply) throws IOException {
    return ports.read(new ByteArrayInputStream(reply.getBytes(StandardCharsets.UTF_8)));
  }

  private static String row(
      String kind, String guid, String system, String state, String peerGuid, String peer) {
    return """
    {"description": "%s IB Port", "guid": "%s", "name": "%2$s_1", "system_name": "%s", "logical_state": "%s",
     "capabilities": ["reset", {"name": "x"}], "module": null, "peer_guid": "%s", "peer_node_name": "%s"}\
    """
        .formatted(kind, guid, system, state, peerGuid, peer);
  }

  @Test
  void readsTheCablesThatAreUp() throws IOException {
    read(
        List.of(
                row("Computer", "1", "gpu-1", "Active", "0xA00", "leaf"),
                row("Computer", "2", "gpu-2", "Down", "N/A", "N/A"),
                row("Computer", "3", "gpu-3", "Init", LEAF, "leaf"),
                row(
                    "Computer",
                    "4",
                    "MT4129 ConnectX7 Mellanox Technologies",
                    "Active",
                    LEAF,
                    "leaf"),
                row(
                    "Computer",
                    "5",
                    "Mellanox Technologies Aggregation Node",
                    "Active",
                    LEAF,
                    "leaf"),
                row("Switch", LEAF, "leaf", "Active", "1", "gpu-1"),
                row("Switch", LEAF, "leaf", "Active", SPINE, "spine"),
                row("Switch", SPINE, "spine", "Active", LEAF, "leaf"),
                row("Switch", "d00", "cut-off", "Down", LEAF, "leaf"))
            .toString());

    Fabric fabric = ports.fabric();
    assertThat(fabric.links()).containsExactly(new Fabric.Link("gpu-1", LEAF));
    assertThat(fabric.trunks()).containsExactly(new Fabric.Trunk(LEAF, SPINE));
    assertThat(fabric.hostsWithDownPorts()).containsOnly("gpu-2", "gpu-3");
    assertThat(fabric.unnamedAdapters()).isEqualTo(1);
  }

  @Test
  void rowsNeedOnlyNames() throws IOException {
    read(
        """
        [{"description": "Computer IB Port", "system_name": "gpu-1", "peer_node_name": "leaf"},
         null, {"description": null}, {"description": "Computer IB Port", "system_name": "gpu-2"}]\
        """);

    assertThat(ports.fabric().links()).containsExactly(new Fabric.Link("gpu-1", "leaf"));
    assertThat(ports.fabric().warnings()).singleElement().asString().endsWith(": 3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0000000000000000", "unknown"})
  void switchesWithNoUsableGuidAreToldApartByName(String guid) throws IOException {
    read(
        List.of(
                row("Computer", "1", "gpu-1", "Active", guid, "left"),
                row("Computer", "2", "gpu-2", "Active", guid, "right"),
                row("Switch", "F000000000000A00", "left", "Active", "1", "gpu-1"))
            .toString());

    assertThat(ports.fabric().links())
        .containsExactly(
            new Fabric.Link("gpu-1", "f000000000000a00"), new Fabric.Link("gpu-2", "right"));
  }

  @Test
  void aRowOnTwoPagesCountsOnce() throws IOException {
    String page =
        "{\"data\": [%s], \"total_resources\": 2}"
            .formatted(row("Computer", "1", "gpu-1", "Active", LEAF, "leaf"));
    read(page);

    assertThat(read(page)).isEqualTo(new UfmPorts.Page(1, OptionalLong.of(2)));
    assertThat(ports.fabric().links()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                       | it is empty
          null                     | not a JSON object or list
          <html>Log in</html>      | HTML
          {"error": "No license"}  | No license
          {"data": null}           | no list of ports
          [{"guid": "1"},          | line 1: the JSON is cut off
          [] [{"guid": "1"}]       | a second JSON value
          """)
  void aReplyWithoutAWholeListIsAnError(String reply, String cause) {
    assertThatThrownBy(() -> read(reply))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aCableIsDownIfOnlyTheSwitchAtOneEndSaysSo() throws IOException {
    read(
        List.of(
                row("Computer", "1", "gpu-1", "Active", LEAF, "leaf"),
                row("Computer", "2", "gpu-2", "Active", LEAF, "leaf"),
                row("Switch", LEAF, "leaf", "Down", "1", "gpu-1"),
                row("Switch", LEAF, "leaf", "Down", "3", "gpu-2"),
                row("Switch", LEAF, "leaf", "Active", "2", "gpu-2"),
                row("Switch", LEAF, "leaf", "Down", SPINE, "spine"),
                row("Switch", SPINE, "spine", "Active", LEAF, "leaf"))
            .toString());

    assertThat(ports.fabric().links()).containsExactly(new Fabric.Link("gpu-2", LEAF));
    assertThat(ports.fabric().trunks()).isEmpty();
  }

  @Test
  void aHostIsNoOtherHostsSwitch() throws IOException {
    read(
        List.of(
                row("Computer", "1", "gpu-1", "Active", "2", "gpu-2"),
                row("Computer", "2", "gpu-2", "Active", "1", "gpu-1"))
            .toString());

    assertThat(ports.fabric().switches()).isEmpty();
    assertThat(ports.fabric().warnings()).singleElement().asString().endsWith("gpu-1, gpu-2");
  }
}
