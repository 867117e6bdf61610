package io.merapi.discovery.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.tree.Discovery;
import io.merapi.discovery.tree.Surroundings;
import io.merapi.discovery.tree.TreeBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Dumps of real fabrics, which are not ours to keep in the repository. */
class RealDumpsTest {
  private static final Path DATA = Path.of("../../shared/data");

  private static InputStream open(String file) throws IOException {
    assumeTrue(Files.exists(DATA.resolve(file)), "there is no " + DATA.resolve(file));
    return Files.newInputStream(DATA.resolve(file));
  }

  private static Lldp.Dump lldp(String folder, String name) throws IOException {
    try (InputStream json = open(folder + "/" + name + ".json")) {
      return Lldp.dump(name, json);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "selene-compute,   469, 28, 34,  0,  0",
    "dgx-ndr-2025,     122,  8,  9, 69, 10",
    "ufm-lab-small,      5,  1,  1,  0,  0",
    "unlinked-adapter,   0,  0,  0,  0,  0"
  })
  void infiniBand(String name, int hosts, int groups, int domains, int unnamed, int deadRails)
      throws IOException {
    try (InputStream dump = open("ibnetdiscover/" + name + ".txt")) {
      Discovery found = TreeBuilder.build(List.of(Ibnetdiscover.read(dump)), Surroundings.NONE);

      assertThat(found.counts())
          .isEqualTo(new Discovery.Counts(hosts, 0, unnamed, deadRails, groups));
      assertThat(found.tree().domains()).hasSize(domains);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "dpu-host,                               3, 2, 0",
    "sonic-lldpctl,                         33, 0, 1",
    "sonic-lldpctl_mgmt_only,                1, 1, 0",
    "sonic-lldpctl_no_neighbors_loc_mgmt_ip, 0, 0, 0",
    "sonic-lldpctl_single_loc_mgmt_ip,       2, 0, 1"
  })
  void ethernet(String name, int neighbours, int links, int trunks) throws IOException {
    Lldp.Dump dump = lldp("lldp", name);
    Fabric fabric = LldpFabric.of(List.of(dump));

    assertThat(dump.neighbours()).hasSize(neighbours);
    assertThat(fabric.links()).hasSize(links);
    assertThat(fabric.trunks()).hasSize(trunks);
  }

  @Test
  void theDumpsOfALabsSwitchesPutItsLeafPairsUnderItsSpines() throws IOException {
    List<Lldp.Dump> switches = new ArrayList<>();
    for (String name : List.of("leaf01", "leaf02", "leaf03", "leaf04", "spine01", "spine02")) {
      switches.add(lldp("lldp/cumulus-lab-json0", name));
    }
    List<Neighbour> leaves = switches.getLast().neighbours();
    Fabric fabric =
        LldpFabric.of(Map.of("n1", leaves.subList(0, 2), "n2", leaves.subList(2, 4)), switches);

    assertThat(fabric.switches()).hasSize(8);
    assertThat(fabric.trunks()).hasSize(14);
    assertThat(TreeBuilder.build(List.of(fabric), Surroundings.NONE).tree().nodesUnder())
        .isEqualTo(
            Map.of(
                "leaf-leaf01",
                Set.of("n1"),
                "leaf-leaf03",
                Set.of("n2"),
                "spine-spine01",
                Set.of("n1", "n2")));
  }
}
