package io.merapi.translate.selector;

import static io.merapi.translate.selector.Functions.Style.METHOD;

import dev.cel.common.types.ListType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.types.TypeParamType;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Kubernetes' functions for lists. */
final class ListFunctions {
  private static final Operand<Object> ELEMENT =
      new Operand<>(TypeParamType.create("T"), Object.class);

  @SuppressWarnings("rawtypes") // A class literal has no type arguments.
  private static final Operand<List> LIST =
      new Operand<>(ListType.create(ELEMENT.cel()), List.class);

  private ListFunctions() {}

  static void define(Functions functions) {
    functions.add(METHOD, "isSorted", LIST, SimpleType.BOOL, ListFunctions::isSorted);
    functions.add(METHOD, "min", LIST, ELEMENT.cel(), list -> first(list, ListFunctions::compare));
    functions.add(METHOD, "max", LIST, ELEMENT.cel(), list -> first(list, (a, b) -> compare(b, a)));
    functions.add(METHOD, "sum", LIST, ELEMENT.cel(), ListFunctions::sum);
    functions.add(
        METHOD, "indexOf", LIST, ELEMENT, SimpleType.INT, (list, it) -> (long) list.indexOf(it));
    functions.add(
        METHOD,
        "lastIndexOf",
        LIST,
        ELEMENT,
        SimpleType.INT,
        (list, it) -> (long) list.lastIndexOf(it));
  }

  /** Numbers of different types can be equal. */
  static boolean areEqual(Object left, Object right) {
    return (left instanceof Number && right instanceof Number)
        ? compare(left, right) == 0
        : left.equals(right);
  }

  private static boolean isSorted(List<?> list) {
    return IntStream.range(1, list.size())
        .allMatch(index -> compare(list.get(index - 1), list.get(index)) <= 0);
  }

  private static Object first(List<?> list, Comparator<Object> order) {
    return list.stream()
        .min(order)
        .orElseThrow(() -> new IllegalArgumentException("an empty list has no min or max"));
  }

  private static Object sum(List<?> list) {
    if (list.stream().allMatch(Long.class::isInstance)) {
      return list.stream().mapToLong(Long.class::cast).reduce(0, Math::addExact);
    }
    return list.stream().mapToDouble(Double.class::cast).sum();
  }

  private static int compare(Object left, Object right) {
    return switch (left) {
      case Long number when right instanceof Long other -> number.compareTo(other);
      case Number number when right instanceof Number other ->
          Double.compare(number.doubleValue(), other.doubleValue());
      case String text when right instanceof String other -> text.compareTo(other);
      case Boolean flag when right instanceof Boolean other -> flag.compareTo(other);
      default ->
          throw new UnsupportedOperationException("only numbers, strings and booleans are ordered");
    };
  }
}
