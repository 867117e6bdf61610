package io.merapi.controllers.admission;

import static io.merapi.controllers.admission.Manifests.json;
import static io.merapi.controllers.admission.Manifests.lines;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetRulesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          volcano.sh/jdb-min-available: '3' |
          volcano.sh/jdb-max-unavailable: 99% |
          volcano.sh/jdb-min-available: '0' | must be a positive integer
          volcano.sh/jdb-min-available: half | must be a positive integer
          volcano.sh/jdb-max-unavailable: 100% | percentage which between 1% ~ 99%
          volcano.sh/jdb-min-available: '1', volcano.sh/jdb-max-unavailable: '1' | not allow configure multiple annotations
          """)
  void aPodHasOneSoundBudget(String annotations, String fault) {
    Field pod = Field.of("", json("metadata: {annotations: {%s}}".formatted(annotations)));

    assertThat(lines(BudgetRules.check(pod).faults()))
        .hasSize(fault == null ? 0 : 1)
        .allMatch(each -> each.contains(fault));
  }
}
