package io.merapi.api;

import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Converts between Kubernetes quantities and amounts: thousandths for {@code cpu}, whole units for
 * every other resource. Amounts are rounded away from zero and saturate at the ends of a long. Text
 * that is no quantity causes an {@link IllegalArgumentException} that quotes it.
 */
public final class Quantities {
  private static final String CPU = "cpu";
  private static final int MAX_LENGTH = 128;
  // Past this exponent, any number of MAX_LENGTH digits saturates or rounds to the smallest step.
  private static final BigInteger MAX_EXPONENT = BigInteger.valueOf(2 * MAX_LENGTH);
  private static final BigDecimal MAX_AMOUNT = BigDecimal.valueOf(Long.MAX_VALUE);
  private static final String BINARY_PREFIXES = "KMGTPE";
  private static final String DECIMAL_PREFIXES = "num kMGTPE";
  private static final Pattern QUANTITY =
      Pattern.compile(
          "(?<number>[+-]?(?:\\d+\\.?\\d*|\\.\\d+))"
              + "(?:(?<binary>[KMGTPE])i|(?<decimal>[numkMGTPE])|[eE](?<exponent>[+-]?\\d+))?");

  /** A cluster's pods use few amounts between them, and each is read many times. */
  private static final Map<String, BigDecimal> KNOWN = new ConcurrentHashMap<>();

  private static final int MOST_KNOWN = 1024;

  private Quantities() {}

  public static long amount(String resource, Quantity quantity) {
    return amount(resource, quantity.toString());
  }

  public static long amount(String resource, String quantity) {
    return round(resource, exact(resource, quantity));
  }

  /** The amounts of a resource list, whose values are {@link Quantity} objects or their text. */
  public static Map<String, Long> amounts(@Nullable Map<String, ?> quantities) {
    Map<String, Long> amounts = new TreeMap<>();
    if (quantities != null) {
      quantities.forEach(
          (resource, value) -> amounts.put(resource, amount(resource, String.valueOf(value))));
    }
    return amounts;
  }

  /** An amount as people write it: {@code 1500m}, {@code 8}, {@code 64Gi}. */
  public static String format(String resource, long amount) {
    if (resource.equals(CPU)) {
      return amount % 1000 == 0 ? Long.toString(amount / 1000) : amount + "m";
    }
    if (amount == 0 || !isBytes(resource)) {
      return Long.toString(amount);
    }
    int power = Long.numberOfTrailingZeros(amount) / 10;
    return power == 0
        ? Long.toString(amount)
        : (amount >> (10 * power)) + BINARY_PREFIXES.substring(power - 1, power) + "i";
  }

  /** The quantity itself, in whole units even for {@code cpu}. */
  public static BigDecimal exact(String resource, String quantity) {
    BigDecimal known = KNOWN.get(quantity);
    if (known == null) {
      known = parse(resource, quantity);
      if (KNOWN.size() >= MOST_KNOWN) {
        KNOWN.clear();
      }
      KNOWN.put(quantity, known);
    }
    return known;
  }

  private static BigDecimal parse(String resource, String quantity) {
    if (quantity.length() > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "%s: a quantity of %d characters is too long".formatted(resource, quantity.length()));
    }
    Matcher parts = QUANTITY.matcher(quantity);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "%s: \"%s\" is not a quantity such as 8, 500m or 64Gi".formatted(resource, quantity));
    }
    BigDecimal number = new BigDecimal(parts.group("number"));
    String binary = parts.group("binary");
    if (binary != null) {
      return number.multiply(BigDecimal.valueOf(1024).pow(BINARY_PREFIXES.indexOf(binary) + 1));
    }
    String decimal = parts.group("decimal");
    if (decimal != null) {
      return number.scaleByPowerOfTen(
          3 * (DECIMAL_PREFIXES.indexOf(decimal) - DECIMAL_PREFIXES.indexOf(' ')));
    }
    String exponent = parts.group("exponent");
    if (exponent != null) {
      return number.scaleByPowerOfTen(
          new BigInteger(exponent).min(MAX_EXPONENT).max(MAX_EXPONENT.negate()).intValue());
    }
    return number;
  }

  static long round(String resource, BigDecimal exact) {
    BigDecimal units = resource.equals(CPU) ? exact.scaleByPowerOfTen(3) : exact;
    return units
        .min(MAX_AMOUNT)
        .max(MAX_AMOUNT.negate())
        .setScale(0, RoundingMode.UP)
        .longValueExact();
  }

  private static boolean isBytes(String resource) {
    return resource.equals("memory")
        || resource.startsWith("memory.deviceclass/")
        || resource.equals("ephemeral-storage")
        || resource.startsWith("hugepages-");
  }
}
