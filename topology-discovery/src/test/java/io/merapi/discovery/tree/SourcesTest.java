package io.merapi.discovery.tree;

import static io.merapi.discovery.tree.Network.deadRails;
import static io.merapi.discovery.tree.Network.lines;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import io.merapi.discovery.reader.Labels;
import io.merapi.discovery.reader.NvLink;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SourcesTest {
  private static final Map<String, List<String>> RACKS_IN_ZONES =
      Map.of("dc", List.of("zone", "rack", "kubernetes.io/hostname"));

  private static final Fabric CABLES =
      new Network()
          .hosts("n1 n2 n3 n4", "a1 a2")
          .hosts("n5 n6", "b1 b2")
          .trunks("a1 a2 b1 b2", "s")
          .unplug("n2", "a2")
          .fabric(Source.UFM);

  private static Discovery build(Fabric... fabrics) {
    return TreeBuilder.build(List.of(fabrics), Surroundings.NONE);
  }

  private static Map<String, String> at(String zone, String rack) {
    return Map.of("zone", zone, "rack", rack);
  }

  @Test
  void nvLinkDomainsLieUnderLeafGroups() {
    Fabric cliques = NvLink.fabric(Map.of("n1", "u.1", "n2", "u.1", "n3", "u.2", "unnamed", "u.2"));

    assertThat(lines(build(CABLES, cliques)))
        .containsExactly(
            "1 nvlink-u-1: n1 n2",
            "1 nvlink-u-2: n3 unnamed",
            "2 leaf-a1: nvlink-u-1 nvlink-u-2 n4",
            "2 leaf-b1: n5 n6",
            "3 spine-s: leaf-a1 leaf-b1");
  }

  @Test
  void nvLinkKeepsItsTierWhileItHasNoDomain() {
    Fabric none = NvLink.fabric(Map.of("n1", "00000000-0000-0000-0000-000000000000.0"));

    assertThat(build(CABLES, none).tree().domains())
        .extracting(Domain::tier)
        .containsExactly(2, 2, 3);
  }

  @Test
  void aDomainAcrossTwoHigherOnesIsSplit() {
    Discovery found = build(CABLES, NvLink.fabric(Map.of("n4", "u.1", "n5", "u.1")));

    assertThat(found.tree().domains())
        .filteredOn(domain -> domain.tier() == 1)
        .extracting(Domain::nodes)
        .containsExactlyInAnyOrder(List.of("n4"), List.of("n5"));
    assertThat(found.warnings())
        .contains("domains that lie across two higher ones are split (1): nvlink-u.1");
  }

  @Test
  void labelsGiveATierEachUpToTheFirstThatIsMissing() {
    Discovery found =
        build(
            Labels.fabric(
                RACKS_IN_ZONES,
                Map.of(
                    "n1",
                    at("z", "R1"),
                    "n2",
                    at("z", "r2"),
                    "n3",
                    Map.of("rack", "r3"),
                    "n4",
                    Map.of("zone", "z"))));

    assertThat(lines(found))
        .containsExactly(
            "1 dc-tier1-r1: n1",
            "1 dc-tier1-r2: n2",
            "1 dc-tier1-r3: n3",
            "2 dc-tier2-z: dc-tier1-r1 dc-tier1-r2");
    assertThat(found.tree().domains())
        .extracting(Domain::tierName)
        .containsExactly("rack", "rack", "rack", "zone");
  }

  @Test
  void labelsFitAroundTheSwitchesByTheirSize() {
    Fabric labels =
        Labels.fabric(
            RACKS_IN_ZONES,
            Map.of(
                "n1",
                at("z", "r1"),
                "n2",
                at("z", "r1"),
                "n3",
                at("z", "r2"),
                "n4",
                at("z", "r2"),
                "n5",
                at("z", "r3"),
                "n6",
                at("z", "r3")));

    assertThat(
            build(labels, CABLES).tree().domains().stream()
                .map(domain -> domain.tier() + " " + domain.tierName())
                .distinct())
        .containsExactly("1 rack", "2 leaf", "3 spine", "4 zone");
  }

  @Test
  void aHostsCablesComeFromTheFirstSourceThatHasAny() {
    Fabric ethernet = new Network().hosts("n1 n5 cpu", "tor").fabric(Source.ROCE);

    assertThat(lines(build(CABLES, ethernet)))
        .containsExactly(
            "1 leaf-a1: n1 n2 n3 n4",
            "1 leaf-b1: n5 n6",
            "1 leaf-tor: cpu",
            "2 spine-s: leaf-a1 leaf-b1");
  }

  @Test
  void thePublishedTreeStandsInForASilentSource() {
    Fabric cliques = NvLink.fabric(Map.of("n1", "u.1", "n2", "u.1", "n4", "u.2", "n5", "u.2"));
    Tree published = HyperNodes.tree(HyperNodes.of(build(CABLES, cliques).tree()));
    Surroundings cluster = new Surroundings(null, published, Set.of());

    Discovery withoutUfm =
        TreeBuilder.build(List.of(published.recall(Source.UFM), cliques), cluster);
    Discovery withoutNvLink =
        TreeBuilder.build(List.of(CABLES, published.recall(Source.NVLINK)), cluster);

    assertThat(deadRails(withoutUfm)).containsExactly("n2");
    assertThat(withoutUfm.tree()).isEqualTo(published);
    assertThat(withoutNvLink.tree()).isEqualTo(published);
  }
}
