package io.merapi.translate;

import static io.merapi.translate.Manifests.group;
import static io.merapi.translate.Manifests.hyperNode;
import static io.merapi.translate.Manifests.node;
import static io.merapi.translate.Manifests.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.DomainSpec;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DomainFeedTest {
  private static final String IN_RACK_1 = nodes("labelMatch: {matchLabels: {rack: r1}}");

  private final World world =
      new World(node("gpu-1", "rack: r1"), node("gpu-12", "rack: r2"), node("cpu-1", ""));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          exactMatch: {name: absent}                    | absent
          regexMatch: {pattern: 'pu-1'}                 | cpu-1 gpu-1 gpu-12
          regexMatch: {pattern: '^gpu-[0-9]$'}          | gpu-1
          regexMatch: {pattern: '^[a-z]{1,63}-(\\d{1,3}){2}\\w{0,253}$'} | gpu-12
          labelMatch: {matchLabels: {rack: r2}}         | gpu-12
          labelMatch: {matchExpressions: [{key: rack, operator: NotIn, values: [r2]}]} | cpu-1 gpu-1
          """)
  void aSelectorPicksNodes(String selector, String names) {
    DomainSpec domain = world.put(hyperNode("rack", nodes(selector))).lastDomain();
    assertThat(domain.nodes()).containsExactlyInAnyOrder(names.split(" "));
    assertThat(domain.faults()).isEmpty();
  }

  @Test
  void deadRailsAreFollowedThoughTheSpecStaysTheSame() {
    world.put(hyperNode("rack", IN_RACK_1));
    world.put(
        Manifests.annotated(hyperNode("rack", IN_RACK_1), "merapi.io/dead-rails", "gpu-1, gpu-2,"));
    assertThat(world.lastDomain().deadRails()).containsExactlyInAnyOrder("gpu-1", "gpu-2");
    assertThat(world.put(hyperNode("rack", IN_RACK_1)).lastDomain().deadRails()).isEmpty();
  }

  @Test
  void aMemberOfTypeHyperNodeIsAChild() {
    world.put(hyperNode("spine", "{type: HyperNode, selector: {exactMatch: {name: rack}}}"));
    assertThat(world.lastDomain().children()).containsExactly("rack");
    assertThat(world.lastDomain().nodes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          type: Node                                            | needs a selector
          type: Switch, selector: {exactMatch: {name: x}}       | the type Node or HyperNode
          type: Node, selector: {}                              | needs exactMatch, regexMatch or labelMatch
          type: Node, selector: {exactMatch: {}}                | has no name
          type: Node, selector: {regexMatch: {}}                | has no pattern
          type: Node, selector: {regexMatch: {pattern: 'gpu-('}} | missing closing )
          type: Node, selector: {labelMatch: {}}                | labelMatch is empty
          type: HyperNode, selector: {regexMatch: {pattern: x}} | must use exactMatch
          type: Node, selector: {labelMatch: {matchExpressions: [{key: rack, operator: NotIn}]}} | NotIn needs values
          type: Node, selector: {labelMatch: {matchExpressions: [{key: rack, operator: Exists, values: [r2]}]}} | takes no values
          type: Node, selector: {labelMatch: {matchExpressions: [{key: rack, operator: Gt, values: ['1']}]}} | "Gt" is not one of
          """)
  void aUselessMemberIsAFaultAndTheOthersStillCount(String member, String fault) {
    DomainSpec domain = world.put(hyperNode("rack", IN_RACK_1 + ", {" + member + "}")).lastDomain();
    assertThat(domain.nodes()).containsExactly("gpu-1");
    assertThat(domain.faults()).singleElement().asString().contains("spec.members[1]", fault);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "((a{1000}){1000}){1000}",
        "((a{1000}){1000}){3}",
        "((a?){1000}){100}",
        "(a{0,1000}){1000,}",
        "(a{1000}[)]){1000}",
        "a{1000}(?i){1000}",
        "a{1000}\\Q\\E{1000}",
        "(((((((a{9}){9}){9}){9}){9}){9}){9})"
      })
  void repeatsThatMultiplyAreAFault(String pattern) {
    assertThat(world.put(hyperNode("rack", matching(pattern))).lastDomain().faults())
        .singleElement()
        .asString()
        .contains("repeat counts are too large");
  }

  @Test
  void theDeepestPatternsThatAreAllowedRun() {
    for (String pattern : List.of("(a?){1000}", "(|){1000}", "(".repeat(511) + ")".repeat(511))) {
      assertThat(world.put(hyperNode("rack", matching(pattern))).lastDomain().nodes()).hasSize(3);
    }
  }

  @Test
  void patternsAreLimitedInLengthAndInTheirSum() {
    assertThat(world.put(hyperNode("rack", matching("a".repeat(1025)))).lastDomain().faults())
        .containsExactly("spec.members[0] is ignored: its pattern is longer than 1024 characters");
    String many = String.join(", ", Collections.nCopies(100, matching("a{1000}")));
    assertThat(world.put(hyperNode("rack", many)).lastDomain().faults())
        .isNotEmpty()
        .allMatch(fault -> fault.endsWith("too large together"));
  }

  @Test
  void nodesJoinAndLeaveAsTheyChange() {
    world.put(hyperNode("rack", IN_RACK_1), node("late", "rack: r1"));
    assertThat(world.lastDomain().nodes()).containsOnly("gpu-1", "late");
    assertThat(world.put(node("gpu-1", "rack: r2")).lastDomain().nodes()).containsOnly("late");
    assertThat(world.remove(node("late", "rack: r1")).lastDomain().nodes()).isEmpty();
  }

  @Test
  void aHyperNodeIsDescribedOnceForManyNodesAndNotAgainForItsStatus() {
    world.translator.put(hyperNode("rack", IN_RACK_1));
    world.translator.put(node("second", "rack: r1"));
    world.put(node("third", "rack: r1"), hyperNode("rack", IN_RACK_1), node("other", ""));
    assertThat(world.all(Event.PutDomain.class)).hasSize(1);
  }

  @Test
  void aHyperNodeDeletedBeforeTheFlushStaysDeleted() {
    world.translator.put(hyperNode("rack", IN_RACK_1));
    world.remove(hyperNode("rack", IN_RACK_1)).put(node("late", "rack: r1"));
    assertThat(world.all(Event.PutDomain.class)).isEmpty();
    assertThat(world.events).contains(new Event.RemoveDomain("rack"));
  }

  @Test
  void aGangFindsItsRackInAnyOrderOfArrival() {
    assertThat(
            World.inEveryOrder(
                hyperNode("rack", IN_RACK_1),
                node("inside", "rack: r1"),
                node("outside", ""),
                group("gang", "minMember: 1, networkTopology: {highestTierAllowed: 1}"),
                pod("")))
        .extracting(World::fittingNodes)
        .containsOnly("inside");
  }

  private static String matching(String pattern) {
    return nodes("regexMatch: {pattern: '%s'}".formatted(pattern));
  }

  private static String nodes(String selector) {
    return "{type: Node, selector: {%s}}".formatted(selector);
  }
}
