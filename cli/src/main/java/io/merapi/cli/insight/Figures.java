package io.merapi.cli.insight;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Numbers as people read them. */
final class Figures {
  private static final double GIBIBYTE = 1L << 30;

  private Figures() {}

  static double at(JsonNode node, String field) {
    return node.path(field).asDouble(0);
  }

  /** With two decimals at most. */
  static String of(double number) {
    return BigDecimal.valueOf(number)
        .setScale(2, RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }

  static String part(double used, double all) {
    return of(used) + "/" + of(all);
  }

  static String gibibytes(double bytes) {
    return of(bytes / GIBIBYTE) + "Gi";
  }

  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** The first few, and how many more. */
  static String few(List<String> items, int most) {
    String shown = String.join(", ", items.subList(0, Math.min(most, items.size())));
    return items.size() > most ? "%s and %d more".formatted(shown, items.size() - most) : shown;
  }
}
