package io.merapi.discovery.tree;

import static io.merapi.discovery.tree.Network.fatTree;
import static io.merapi.discovery.tree.Network.lines;
import static io.merapi.discovery.tree.Network.names;
import static io.merapi.discovery.tree.Network.words;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.schema.ObjectName;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamesTest {
  private static Surroundings after(Discovery earlier) {
    return new Surroundings(null, HyperNodes.tree(HyperNodes.of(earlier.tree())), Set.of());
  }

  @Test
  void hostsComeAndGoUnderTheSameNames() {
    Network changed = fatTree().without("gpu-10").hosts("gpu-01", "d1 d2 d3 d4");

    assertThat(names(changed.discover())).isEqualTo(names(fatTree().discover()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a1", "s1", "x1"})
  void aNameOutlivesItsSwitch(String dead) {
    Discovery before = fatTree().discover();

    assertThat(lines(fatTree().without(dead).discover(after(before)))).isEqualTo(lines(before));
  }

  @Test
  void aNameStaysWithItsSwitchWhenTheHostsAreSwapped() {
    Discovery before = new Network().hosts("n1", "a").hosts("n2", "b").discover();

    assertThat(lines(new Network().hosts("n2", "a").hosts("n1", "b").discover(after(before))))
        .containsExactly("1 leaf-a: n2", "1 leaf-b: n1");
  }

  @Test
  void namesAreValidAndDistinctWhateverSwitchesAreCalled() {
    Network network =
        new Network()
            .hosts("n1", "Rack_1")
            .hosts("n2", "rack.1")
            .hosts("n3", "交换机")
            .hosts("n4", "long-".repeat(60))
            .hosts("n5", "taken");

    assertThat(names(network.discover(new Surroundings(null, Tree.EMPTY, Set.of("leaf-taken")))))
        .hasSize(5)
        .doesNotHaveDuplicates()
        .doesNotContain("leaf-taken")
        .allMatch(name -> name.matches(ObjectName.PATTERN) && name.length() <= 63);
  }

  @Test
  void hostsMatchNodesAcrossCaseAndDomains() {
    Network network =
        new Network().hosts("GPU-1 gpu-2.ib.example gpu_3 gpu-4.east 10.0.0.1 stranger", "a");
    Set<String> nodes =
        Set.copyOf(words("gpu-1.example gpu-2 gpu-3 gpu-4.east gpu-4.west 10.0.0.2"));

    Discovery found = network.discover(new Surroundings(nodes, Tree.EMPTY, Set.of()));

    assertThat(lines(found)).containsExactly("1 leaf-a: gpu-1.example gpu-2 gpu-3 gpu-4.east");
    assertThat(found.warnings())
        .containsExactly("ufm: hosts that match no node are left out (2): 10.0.0.1, stranger");
  }

  @Test
  void anAmbiguousMatchIsReportedAndNotGuessed() {
    Network network = new Network().hosts("n1 n2.east n2.west n3", "a");
    Set<String> nodes = Set.copyOf(words("n1.east n1.west n2 n3"));

    Discovery found = network.discover(new Surroundings(nodes, Tree.EMPTY, Set.of()));

    assertThat(lines(found)).containsExactly("1 leaf-a: n3");
    assertThat(found.counts().unmatchedHosts()).isEqualTo(3);
    assertThat(found.warnings())
        .singleElement()
        .asString()
        .contains("ambiguous", "n1 (n1.east or n1.west)", "n2.west (n2)");
  }

  @Test
  void twoSpellingsAreOneHost() {
    assertThat(lines(new Network().hosts("N1", "a").hosts("n1.example", "b").discover()))
        .containsExactly("1 leaf-a: n1.example");
  }

  @Test
  void aGroupWithoutNodesIsNotPublished() {
    Discovery found = fatTree().discover(new Surroundings(Set.of("gpu-21"), Tree.EMPTY, Set.of()));

    assertThat(lines(found))
        .containsExactly("1 leaf-b1: gpu-21", "2 spine-s1: leaf-b1", "3 core-x1: spine-s1");
  }
}
