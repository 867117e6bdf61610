package io.merapi.controllers.admission;

import io.merapi.api.Names;
import java.util.List;

/** The rules for the annotations that limit how many pods of a job may be evicted. */
final class BudgetRules {
  private static final List<String> KEYS = List.of(Names.MIN_AVAILABLE, Names.MAX_UNAVAILABLE);

  private BudgetRules() {}

  static Findings check(Field pod) {
    Findings findings = new Findings();
    List<Field> given =
        KEYS.stream()
            .map(pod.at("metadata").at("annotations")::entry)
            .filter(Field::isPresent)
            .toList();
    for (Field budget : given) {
      boolean percentage = budget.text().endsWith("%");
      if (!budget.text().matches(percentage ? "0*[1-9]\\d?%" : "0*[1-9]\\d{0,8}")) {
        findings.fault(
            budget.path(),
            "invalid value \"%s\": it must be %s"
                .formatted(
                    budget.text(),
                    percentage
                        ? "a valid percentage which between 1% ~ 99%"
                        : "a positive integer, or a percentage"));
      }
    }
    if (given.size() > 1) {
      findings.fault(
          "metadata.annotations",
          "not allow configure multiple annotations %s at same time".formatted(KEYS));
    }
    return findings;
  }
}
