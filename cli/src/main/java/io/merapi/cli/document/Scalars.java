package io.merapi.cli.document;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** What an unquoted word of YAML means to Kubernetes' tools, which keep to YAML 1.1. */
final class Scalars {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final Pattern NULL = Pattern.compile("|~|null|Null|NULL");
  private static final Pattern TRUE = Pattern.compile("[yY]|yes|Yes|YES|true|True|TRUE|on|On|ON");
  private static final Pattern FALSE =
      Pattern.compile("[nN]|no|No|NO|false|False|FALSE|off|Off|OFF");
  private static final Pattern INTEGER =
      Pattern.compile(
          "(?<sign>[-+]?)(?:0x(?<hex>\\p{XDigit}+)|0b(?<binary>[01]+)|0o?(?<octal>[0-7]+)|(?<decimal>\\d+))");
  private static final Map<String, Integer> BASES =
      Map.of("hex", 16, "binary", 2, "octal", 8, "decimal", 10);
  private static final Pattern FRACTION =
      Pattern.compile("[-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d{1,3})?");

  private Scalars() {}

  static JsonNode meaning(String word) {
    if (NULL.matcher(word).matches()) {
      return NODES.nullNode();
    }
    if (TRUE.matcher(word).matches() || FALSE.matcher(word).matches()) {
      return NODES.booleanNode(TRUE.matcher(word).matches());
    }
    String digits = word.startsWith("_") ? word : word.replace("_", "");
    Matcher integer = INTEGER.matcher(digits);
    if (integer.matches()) {
      for (var base : BASES.entrySet()) {
        String found = integer.group(base.getKey());
        if (found != null) {
          return whole(new BigInteger(integer.group("sign") + found, base.getValue()));
        }
      }
    }
    if (FRACTION.matcher(digits).matches()) {
      BigDecimal number = new BigDecimal(digits);
      return number.stripTrailingZeros().scale() <= 0
          ? whole(number.toBigInteger())
          : NODES.numberNode(number.doubleValue());
    }
    return NODES.stringNode(word);
  }

  private static JsonNode whole(BigInteger number) {
    return number.bitLength() < Integer.SIZE
        ? NODES.numberNode(number.intValue())
        : NODES.numberNode(number);
  }
}
