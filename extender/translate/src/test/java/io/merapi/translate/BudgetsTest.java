package io.merapi.translate;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.BudgetSpec;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          status: {observedGeneration: 2, disruptionsAllowed: 3}  | 3
          status: {observedGeneration: 1, disruptionsAllowed: 3}  | 0
          status: {observedGeneration: 2, disruptionsAllowed: -1} | 0
          ''                                                      | 0
          """)
  void onlyACurrentStatusAllowsEvictions(String fields, int allowed) {
    assertThat(describe(fields).allowed()).isEqualTo(allowed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                  | false
          selector: {}                        | true
          selector: {matchLabels: {app: web}} | true
          selector: {matchExpressions: [{key: app, operator: NotIn, values: [web]}]} | false
          """)
  void anEmptySelectorCoversEveryPodAndAnAbsentOneNone(String spec, boolean covers) {
    assertThat(describe("spec: {%s}".formatted(spec)).labels().test(Map.of("app", "web")))
        .isEqualTo(covers);
  }

  @Test
  void aDeletedBudgetIsRemoved() {
    assertThat(new World(budget("")).remove(budget("")).events)
        .endsWith(new Event.RemoveBudget("team", "web"));
  }

  private static PodDisruptionBudget budget(String fields) {
    return Manifests.of(PodDisruptionBudget.class, "web", "namespace: team, generation: 2", fields);
  }

  private static BudgetSpec describe(String fields) {
    return new World(budget(fields)).all(Event.PutBudget.class).getLast().budget();
  }
}
