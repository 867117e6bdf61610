package io.merapi.discovery.tree;

import static io.merapi.discovery.tree.Network.deadRails;
import static io.merapi.discovery.tree.Network.fatTree;
import static io.merapi.discovery.tree.Network.lines;
import static io.merapi.discovery.tree.Network.names;
import static io.merapi.discovery.tree.Network.words;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TiersTest {
  private static final List<String> SOUND =
      List.of(
          "1 leaf-a1: gpu-10 gpu-11 gpu-12 gpu-13",
          "1 leaf-b1: gpu-20 gpu-21 gpu-22 gpu-23",
          "1 leaf-c1: gpu-30 gpu-31 gpu-32 gpu-33",
          "1 leaf-d1: gpu-40 gpu-41 gpu-42 gpu-43",
          "2 spine-s1: leaf-a1 leaf-b1",
          "2 spine-t1: leaf-c1 leaf-d1",
          "3 core-x1: spine-s1 spine-t1");

  @Test
  void railsAreOneDomainUnderTheRealTiers() {
    Discovery found = fatTree().discover();

    assertThat(lines(found)).isEqualTo(SOUND);
    assertThat(found.tree().domains())
        .extracting(Domain::tierName)
        .endsWith("leaf", "spine", "spine", "core");
    assertThat(found.warnings()).isEmpty();
  }

  @Test
  void noSingleCableChangesTheTree() {
    Fabric sound = fatTree().fabric(Source.UFM);
    for (Fabric.Link link : sound.links()) {
      Discovery found = fatTree().unplug(link.host(), link.switchId()).discover();
      assertThat(lines(found)).as("%s", link).isEqualTo(SOUND);
      assertThat(deadRails(found)).containsExactly(link.host());
    }
    for (Fabric.Trunk trunk : sound.trunks()) {
      assertThat(lines(fatTree().unplug(trunk.first(), trunk.second()).discover()))
          .as("%s", trunk)
          .isEqualTo(SOUND);
    }
  }

  @Test
  void aWrongCableJoinsNoGroups() {
    Discovery found = fatTree().unplug("gpu-10", "a2").hosts("gpu-10", "c2").discover();

    assertThat(lines(found)).isEqualTo(SOUND);
    assertThat(found.warnings()).contains("hosts with a cable to another leaf group (1): gpu-10");
  }

  @Test
  void storageLeavesJoinNoGroups() {
    Discovery found =
        fatTree()
            .hosts("gpu-10 gpu-11 gpu-12 gpu-13 gpu-30 gpu-31 gpu-32 gpu-33", "store1 store2")
            .trunks("store1 store2", "store-spine")
            .discover();

    assertThat(lines(found)).isEqualTo(SOUND);
    assertThat(found.warnings()).isEmpty();
  }

  @Test
  void aSwitchOnWhichEveryHostIsDoesNotMergeTheirLeaves() {
    Network network =
        new Network()
            .hosts("n1 n2", "a")
            .hosts("n3 n4 n5", "b")
            .hosts("n6 n7", "c")
            .hosts("n1 n2 n3 n4 n5 n6 n7", "office office");

    assertThat(lines(network.discover()))
        .containsExactly("1 leaf-a: n1 n2", "1 leaf-b: n3 n4 n5", "1 leaf-c: n6 n7");
  }

  @Test
  void aLeafThatLostHalfItsLinksStaysInItsPair() {
    Network network = new Network().hosts("n1 n2 n3 n4", "b").hosts("n1 n2", "a");

    assertThat(lines(network.discover())).containsExactly("1 leaf-a: n1 n2 n3 n4");
  }

  @Test
  void hostsOnSpinesMakeNoLeavesOfThem() {
    assertThat(lines(fatTree().hosts("ufm-1", "s1").hosts("ufm-2", "t2").discover()))
        .contains(
            "1 leaf-s1: ufm-1",
            "2 spine-s1: leaf-a1 leaf-b1 leaf-s1",
            "2 spine-t1: leaf-c1 leaf-d1 leaf-t2",
            "3 core-x1: spine-s1 spine-t1");
  }

  @Test
  void aHostOnACoreDoesNotMergeThePods() {
    assertThat(lines(fatTree().hosts("ufm", "x2").discover()))
        .containsAll(SOUND.subList(0, 6))
        .contains("1 leaf-x2: ufm", "3 core-x1: leaf-x2 spine-s1 spine-t1");
  }

  @Test
  void aLeafWithOneHostIsStillALeaf() {
    assertThat(lines(fatTree().hosts("login", "e1").trunks("e1", "t1 t2").discover()))
        .contains("1 leaf-e1: login", "2 spine-t1: leaf-c1 leaf-d1 leaf-e1");
  }

  @Test
  void aLeafWithoutHostsIsNoCore() {
    Network twoTiers = new Network().hosts("n1", "a").hosts("n2", "b").trunks("a b empty", "s1 s2");

    assertThat(names(twoTiers.discover())).containsExactly("leaf-a", "leaf-b", "spine-s1");
    assertThat(lines(fatTree().trunks("empty", "s1 s2").discover())).isEqualTo(SOUND);
  }

  @Test
  void leavesThatAreCabledToEachOtherMeetInTheNextTier() {
    Network network =
        new Network()
            .hosts("n1 n2", "a")
            .hosts("n3 n4", "b")
            .hosts("n5", "island")
            .trunks("a", "b");

    assertThat(lines(network.discover()))
        .containsExactly(
            "1 leaf-a: n1 n2", "1 leaf-b: n3 n4", "1 leaf-island: n5", "2 spine-a: leaf-a leaf-b");
  }

  @Test
  void aDeadLeafTakesARailFromAllItsHosts() {
    assertThat(deadRails(fatTree().without("b3").discover()))
        .isEqualTo(words("gpu-20 gpu-21 gpu-22 gpu-23"));
  }

  @Test
  void aHostWithOneRailLeftHasDeadRails() {
    Network network =
        fatTree().unplug("gpu-11", "a1").unplug("gpu-11", "a2").unplug("gpu-11", "a3");

    assertThat(deadRails(network.discover())).containsExactly("gpu-11");
  }

  @Test
  void machinesThatAreBuiltWithFewerRailsHaveLostNone() {
    Network network =
        fatTree()
            .hosts("login", "a1")
            .hosts("store-1 store-2", "b1 b2 b3")
            .hosts("gpu-50 gpu-51", "e1 e2");

    assertThat(deadRails(network.discover())).isEmpty();
  }

  @Test
  void hostsThatLoseHalfTheirRailsOneByOneAreNotTakenToBeBuiltSo() {
    Surroundings cluster =
        new Surroundings(null, fatTree().without("b3").discover().tree(), Set.of());

    assertThat(deadRails(fatTree().without("b3").without("b4").discover(cluster))).hasSize(4);
    assertThat(deadRails(fatTree().discover(cluster))).isEmpty();
  }

  @Test
  void aPortThatIsDownDecidesOnlyForAHostThatIsShortOfRails() {
    Network network = fatTree().hosts("gpu-50 gpu-51", "e1 e2").downPorts("gpu-10 gpu-50");

    assertThat(deadRails(network.discover())).containsExactly("gpu-50");
  }
}
