package io.merapi.translate.selector;

import dev.cel.bundle.CelBuilder;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.exceptions.CelInvalidArgumentException;
import dev.cel.common.types.CelType;
import dev.cel.common.types.SimpleType;
import dev.cel.runtime.CelFunctionBinding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Collects functions, each declared for the checker and bound for the interpreter at once. */
final class Functions {
  /** Whether the first argument stands before the function's name, or after it. */
  enum Style {
    METHOD,
    GLOBAL
  }

  private final Map<String, List<CelOverloadDecl>> declarations = new LinkedHashMap<>();
  private final Map<String, List<CelFunctionBinding>> bindings = new LinkedHashMap<>();

  <A> void add(
      Style style, String name, Operand<A> only, CelType result, Function<A, Object> body) {
    add(
        style,
        name,
        List.of(only),
        result,
        arguments -> body.apply(only.java().cast(arguments[0])));
  }

  <A, B> void add(
      Style style,
      String name,
      Operand<A> first,
      Operand<B> second,
      CelType result,
      BiFunction<A, B, Object> body) {
    add(
        style,
        name,
        List.of(first, second),
        result,
        arguments -> body.apply(first.java().cast(arguments[0]), second.java().cast(arguments[1])));
  }

  /** A body blames its arguments with an {@link IllegalArgumentException}. */
  @SuppressWarnings("Immutable") // No body has state.
  void add(
      Style style,
      String name,
      List<Operand<?>> parameters,
      CelType result,
      Function<Object[], Object> body) {
    List<CelOverloadDecl> overloads = declarations.computeIfAbsent(name, _ -> new ArrayList<>());
    String id = "kubernetes_%s_%d".formatted(name, overloads.size());
    List<CelType> types = parameters.stream().map(Operand::cel).toList();
    overloads.add(
        style == Style.METHOD
            ? CelOverloadDecl.newMemberOverload(id, result, types)
            : CelOverloadDecl.newGlobalOverload(id, result, types));
    bindings
        .computeIfAbsent(name, _ -> new ArrayList<>())
        .add(
            CelFunctionBinding.from(
                id,
                parameters.stream().<Class<?>>map(Operand::java).toList(),
                arguments -> call(body, arguments)));
  }

  <T extends Comparable<T>> void addComparisons(Operand<T> type) {
    add(
        Style.METHOD,
        "compareTo",
        type,
        type,
        SimpleType.INT,
        (a, b) -> (long) Integer.signum(a.compareTo(b)));
    add(Style.METHOD, "isGreaterThan", type, type, SimpleType.BOOL, (a, b) -> a.compareTo(b) > 0);
    add(Style.METHOD, "isLessThan", type, type, SimpleType.BOOL, (a, b) -> a.compareTo(b) < 0);
  }

  /** Whether a parser takes its text. */
  static boolean succeeds(Supplier<?> parser) {
    try {
      var _ = parser.get();
      return true;
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  void addTo(CelBuilder builder) {
    declarations.forEach((name, overloads) ->
        builder.addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(name, overloads)));
    bindings.forEach((name, overloads) ->
        builder.addFunctionBindings(CelFunctionBinding.fromOverloads(name, overloads)));
  }

  private static Object call(Function<Object[], Object> body, Object[] arguments) {
    try {
      return body.apply(arguments);
    } catch (IllegalArgumentException fault) {
      throw new CelInvalidArgumentException(String.valueOf(fault.getMessage()));
    }
  }
}
