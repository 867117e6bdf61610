package io.merapi.discovery.controller;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.topology.HyperNodeSpec;
import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import io.merapi.discovery.tree.Domain;
import io.merapi.discovery.tree.HyperNodes;
import io.merapi.discovery.tree.Tree;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each plan is made from the HyperNodes alone, as after a restart. */
class PlannerTest {
  private final Map<String, HyperNode> published = new TreeMap<>();
  private final Map<Source, Reading> readings = new LinkedHashMap<>();
  private final Set<String> nodes = new HashSet<>(hosts(12));

  private static List<String> hosts(int count) {
    return IntStream.range(0, count).mapToObj(number -> "n" + number).toList();
  }

  /** So many hosts, four to a leaf. */
  private static Fabric.Builder leaves(Source source, int count) {
    var fabric = new Fabric.Builder(source);
    IntStream.range(0, count).forEach(number -> fabric.link("n" + number, "l" + number / 4));
    return fabric;
  }

  private static Fabric cables(Source source, int count) {
    Fabric.Builder fabric = leaves(source, count);
    IntStream.range(0, count).forEach(number -> fabric.trunk("l" + number / 4, "s"));
    return fabric.build();
  }

  private static Fabric labelled(Collection<String> hosts, UnaryOperator<String> place) {
    var fabric = new Fabric.Builder(Source.LABEL);
    hosts.forEach(
        host -> fabric.place(host, List.of(new Fabric.Place("place", place.apply(host)))));
    return fabric.build();
  }

  private void says(Fabric fabric) {
    readings.put(fabric.source(), Reading.NONE.next(() -> fabric));
  }

  private Plan plan(boolean sound) {
    return new Planner(readings, nodes, List.copyOf(published.values())).plan(sound);
  }

  /** Carries out a plan, after which there must be nothing to write. */
  private List<String> publish() {
    List<Write> writes = plan(true).writes();
    for (Write write : writes) {
      published.compute(write.name(), (_, _) -> write.after());
    }
    assertThat(plan(true).writes()).isEmpty();
    return writes.stream().map(write -> write.verb() + " " + write.name()).toList();
  }

  private void foreign(String name, Map<String, String> labels, List<String> members) {
    var domain = new Domain(name, 1, "", Source.UFM, members, List.of(), List.of());
    HyperNode hyperNode = HyperNodes.of(new Tree(List.of(domain))).getFirst();
    hyperNode.getMetadata().setLabels(labels);
    published.put(name, hyperNode);
  }

  @BeforeEach
  void ufmHasThreeLeaves() {
    says(cables(Source.UFM, 12));
  }

  @Test
  void childrenAreMadeFirstAndBearTheirSource() {
    assertThat(publish())
        .containsExactly("create leaf-l0", "create leaf-l1", "create leaf-l2", "create spine-s");
    assertThat(published.values())
        .allSatisfy(each ->
            assertThat(Metadata.labels(each)).containsEntry(HyperNodes.SOURCE_LABEL, "ufm"));
  }

  @Test
  void aNodeThatMovesGainsItsNewParentFirst() {
    readings.clear();
    says(labelled(nodes, host -> host.equals("n0") ? "z" : "a"));
    publish();

    says(labelled(nodes, host -> host.matches("n[01]") ? "z" : "a"));

    assertThat(publish()).containsExactly("update z", "update a");
  }

  @Test
  void aSourceThatFailsOrFindsNothingChangesNothing() {
    publish();

    says(new Fabric.Builder(Source.UFM).build());

    assertThat(readings.values()).extracting(Reading::failure).containsExactly("it found no host");
    assertThat(publish()).isEmpty();
  }

  @Test
  void aResultWithNoneOfTheNodesIsRefused() {
    publish();
    nodes.clear();

    assertThat(publish()).isEmpty();
    assertThat(plan(true).refusals().get(Source.UFM)).contains("none of its hosts");
  }

  @Test
  void aSharpShrinkWaitsForAnOperatorWhoseWordCountsOnce() {
    publish();
    says(cables(Source.UFM, 8));
    assertThat(publish()).isEmpty();
    assertThat(plan(true).refusals().get(Source.UFM))
        .contains(
            "of its 12 nodes",
            "(4): n10, n11, n8, n9",
            "annotate hypernode leaf-l0 merapi.io/accept-shrink=true");

    Objects.requireNonNull(published.get("leaf-l0"))
        .getMetadata()
        .getAnnotations()
        .put(Names.ACCEPT_SHRINK, "true");

    assertThat(publish()).containsExactly("update spine-s", "delete leaf-l2", "update leaf-l0");
    says(cables(Source.UFM, 4));
    assertThat(publish()).isEmpty();
  }

  @Test
  void aSmallLossAndDeletedNodesAreBelieved() {
    publish();
    says(cables(Source.UFM, 9));
    assertThat(publish()).containsExactly("update leaf-l2");

    nodes.retainAll(hosts(4));
    says(cables(Source.UFM, 4));
    assertThat(publish()).contains("delete leaf-l1", "delete leaf-l2");
  }

  @Test
  void aSweepThatMissesTheSpinesIsRefused() {
    publish();
    says(leaves(Source.UFM, 12).build());

    assertThat(publish()).isEmpty();
    assertThat(plan(true).refusals().get(Source.UFM))
        .contains("widest domain has 4 nodes, and had 12");
  }

  @Test
  void aPersonsHyperNodeIsLeftAloneEvenIfItHasOurName() {
    foreign("leaf-l0", Map.of(), List.of("elsewhere"));

    assertThat(publish())
        .hasSize(4)
        .allMatch(write -> write.startsWith("create"))
        .doesNotContain("create leaf-l0");
    assertThat(HyperNodes.tree(published.values()).nodesUnder().get("spine-s")).isEqualTo(nodes);
  }

  @Test
  void volcanosHyperNodesAreReplacedOnlyByAGoodResultOfTheirOwnSource() {
    foreign("leaf-hn-0", Map.of(HyperNodes.SOURCE_LABEL, "ufm"), hosts(12));
    foreign("by-label", Map.of(HyperNodes.SOURCE_LABEL, "label"), List.of("elsewhere"));
    readings.put(Source.UFM, Reading.NONE);
    assertThat(publish()).isEmpty();

    says(cables(Source.UFM, 12));

    assertThat(publish()).hasSize(5).last().isEqualTo("delete leaf-hn-0");
  }

  @Test
  void theOthersGoOnAroundASourceThatIsDown() {
    says(labelled(nodes, _ -> "hall"));
    publish();
    readings.put(Source.UFM, Reading.NONE);

    says(labelled(nodes, _ -> "site"));

    assertThat(publish()).containsExactly("create site", "delete hall");
  }

  @Test
  void theDomainsOfASourceThatIsDownKeepTheirTiers() {
    publish();
    readings.put(Source.UFM, Reading.NONE);

    says(labelled(nodes, host -> "slot-" + host));

    assertThat(publish()).isEmpty();
    assertThat(plan(true).warnings())
        .singleElement()
        .asString()
        .contains("would move the domains of ufm");
  }

  @Test
  void aSourceThatIsSwitchedOffLeavesItsTreeUntilAnotherHasOne() {
    publish();
    readings.clear();
    assertThat(publish()).isEmpty();
    says(cables(Source.IBNETDISCOVER, 4));
    assertThat(publish()).isEmpty();

    says(cables(Source.IBNETDISCOVER, 12));

    assertThat(publish()).hasSize(4).allMatch(write -> write.startsWith("update"));
  }

  @Test
  void aSourceThatMayBeMissingByMistakeKeepsItsTree() {
    says(labelled(nodes, _ -> "hall"));
    publish();

    readings.remove(Source.UFM);

    assertThat(plan(false).writes()).isEmpty();
    assertThat(publish()).contains("delete spine-s");
  }

  @Test
  void aLaterSourceDoesNotHideAnEarlierOnesLoss() {
    var ethernet = new Fabric.Builder(Source.ROCE);
    nodes.forEach(node -> ethernet.link(node, "office"));
    says(ethernet.build());
    publish();

    says(cables(Source.UFM, 2));

    assertThat(publish()).isEmpty();
    assertThat(plan(true).refusals()).containsOnlyKeys(Source.UFM);
  }

  @Test
  void ethernetThatLosesItsSwitchesDumpsIsRefused() {
    readings.clear();
    says(cables(Source.ROCE, 12));
    publish();

    says(leaves(Source.ROCE, 12).build());

    assertThat(publish()).isEmpty();
  }

  @Test
  void aCrdThatDropsTierNamesCausesNoWrites() {
    publish();

    for (HyperNode each : published.values()) {
      each.setSpec(new HyperNodeSpec(each.getSpec().tier(), null, each.getSpec().members()));
    }

    assertThat(plan(true).writes()).isEmpty();
  }

  @Test
  void theFirstTreeWaitsForEachSourcesFirstAnswer() {
    readings.put(Source.UFM, Reading.NONE);
    says(labelled(nodes, _ -> "hall"));
    assertThat(publish()).isEmpty();

    says(new Fabric.Builder(Source.UFM).build());

    assertThat(publish()).containsExactly("create hall");
  }

  @Test
  void tiersKeepTheirOrderWhenNodesLeaveAndMakeThemAlike() {
    says(labelled(nodes, host -> "rack-" + Integer.parseInt(host.substring(1)) / 2));
    publish();

    nodes.retainAll(Set.of("n0", "n1", "n4", "n5"));
    says(labelled(nodes, host -> "rack-" + Integer.parseInt(host.substring(1)) / 2));
    publish();

    assertThat(Objects.requireNonNull(published.get("rack-0")).getSpec().tier()).isEqualTo(1);
  }

  @Test
  void aLaterSourceTakesNoNodesFromOneThatIsDown() {
    var ethernet = new Fabric.Builder(Source.ROCE);
    List.of("n0", "n4").forEach(node -> ethernet.link(node, "office"));
    says(ethernet.build());
    publish();

    readings.put(Source.UFM, Reading.NONE);

    assertThat(publish()).isEmpty();
  }

  @Test
  void tiersThatGetOtherNumbersAreAnnounced() {
    publish();

    says(new Fabric.Builder(Source.NVLINK).build());

    assertThat(plan(true).renumberings())
        .singleElement()
        .asString()
        .endsWith("leaf from 1 to 2, spine from 2 to 3");
    publish();
    assertThat(plan(true).renumberings()).isEmpty();
  }
}
