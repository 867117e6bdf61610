package io.merapi.translate.selector;

import static io.merapi.translate.selector.Functions.Style.GLOBAL;
import static io.merapi.translate.selector.Functions.Style.METHOD;

import dev.cel.common.types.CelType;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.SimpleType;
import io.merapi.api.Quantities;
import java.math.BigDecimal;
import java.util.function.BinaryOperator;

/** Kubernetes' functions for quantities. */
final class QuantityFunctions {
  static final CelType TYPE = OpaqueType.create("kubernetes.Quantity");

  private static final Operand<Amount> AMOUNT = new Operand<>(TYPE, Amount.class);

  /** A quantity, equal to another of its value however that is written. */
  record Amount(BigDecimal value) implements Comparable<Amount> {
    Amount {
      value = value.stripTrailingZeros();
    }

    @Override
    public int compareTo(Amount other) {
      return value.compareTo(other.value);
    }
  }

  private QuantityFunctions() {}

  static void define(Functions functions) {
    functions.add(GLOBAL, "quantity", Operand.STRING, TYPE, QuantityFunctions::parse);
    functions.add(
        GLOBAL,
        "isQuantity",
        Operand.STRING,
        SimpleType.BOOL,
        text -> Functions.succeeds(() -> parse(text)));
    functions.add(GLOBAL, "sign", AMOUNT, SimpleType.INT, it -> (long) it.value().signum());
    functions.add(
        METHOD, "asApproximateFloat", AMOUNT, SimpleType.DOUBLE, it -> it.value().doubleValue());
    functions.add(METHOD, "asInteger", AMOUNT, SimpleType.INT, QuantityFunctions::asInteger);
    functions.add(
        METHOD,
        "isInteger",
        AMOUNT,
        SimpleType.BOOL,
        it -> Functions.succeeds(() -> asInteger(it)));
    defineArithmetic(functions, "add", BigDecimal::add);
    defineArithmetic(functions, "sub", BigDecimal::subtract);
    functions.addComparisons(AMOUNT);
  }

  private static void defineArithmetic(
      Functions functions, String name, BinaryOperator<BigDecimal> operation) {
    functions.add(
        METHOD,
        name,
        AMOUNT,
        AMOUNT,
        TYPE,
        (a, b) -> new Amount(operation.apply(a.value(), b.value())));
    functions.add(
        METHOD,
        name,
        AMOUNT,
        Operand.INT,
        TYPE,
        (a, b) -> new Amount(operation.apply(a.value(), BigDecimal.valueOf(b))));
  }

  private static Amount parse(String text) {
    return new Amount(Quantities.exact("quantity", text));
  }

  private static long asInteger(Amount amount) {
    try {
      return amount.value().longValueExact();
    } catch (ArithmeticException inexact) {
      throw new IllegalArgumentException(
          "the quantity %s is no integer".formatted(amount.value()), inexact);
    }
  }
}
