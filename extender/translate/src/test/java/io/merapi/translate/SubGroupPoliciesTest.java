package io.merapi.translate;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.SubGroup;
import io.merapi.engine.spec.SubGroupRule;
import io.merapi.engine.spec.TopologyWish;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubGroupPoliciesTest {
  private final World world = new World();

  @Test
  void aPolicySortsThePodsThatItSelectsByTheirLabels() {
    SubGroupRule rule =
        ruleOf(
            """
            {name: worker, subGroupSize: 4, minSubGroups: 2, labelSelector: {matchLabels: {task: worker}},
              matchLabelKeys: [zone, part], networkTopology: {highestTierName: leaf}}\
            """);

    assertThat(rule.minimum()).isEqualTo(2);
    assertThat(rule.apply(Map.of("task", "worker", "zone", "a", "part", "7")))
        .isEqualTo(
            new SubGroup("worker", List.of("a", "7"), 4, new TopologyWish(true, null, "leaf")));
    assertThat(rule.apply(Map.of("task", "chief", "zone", "a", "part", "7"))).isNull();
    assertThat(rule.apply(Map.of("task", "worker", "zone", "a"))).isNull();
    assertThat(world.messages()).isEmpty();
  }

  @Test
  void aPolicyWithNoSelectorAndNoKeysMakesOneSubgroupOfAll() {
    assertThat(ruleOf("{}").apply(Map.of())).isEqualTo(new SubGroup("#0", List.of(), 1, null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {name: a}, {name: a} | spec.subGroupPolicy[1] has the name of an earlier policy, a
          {labelSelector: {matchExpressions: [{key: a, operator: In}]}} | spec.subGroupPolicy[0].labelSelector cannot be read: In needs values for a
          """)
  void aPolicyThatCannotBeUsedHoldsItsGroup(String policies, String fault) {
    assertThat(
            world
                .put(Manifests.group("train", "subGroupPolicy: [%s]".formatted(policies)))
                .lastGroup()
                .fault())
        .isEqualTo(fault);
  }

  private SubGroupRule ruleOf(String policy) {
    return world
        .put(Manifests.group("train", "subGroupPolicy: [%s]".formatted(policy)))
        .lastGroup()
        .subGroups()
        .getFirst();
  }
}
