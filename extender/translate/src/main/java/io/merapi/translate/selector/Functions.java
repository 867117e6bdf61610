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

/**
 * Collects functions, each declared for the checker and bound for the interpreter at once. A body
 * blames its arguments with an {@link IllegalArgumentException}.
 */
@SuppressWarnings("Immutable") // No body has state.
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
    String id = declare(style, name, List.of(only), result);
    bind(name, CelFunctionBinding.from(id, only.java(), a -> call(() -> body.apply(a))));
  }

  <A, B> void add(
      Style style,
      String name,
      Operand<A> first,
      Operand<B> second,
      CelType result,
      BiFunction<A, B, Object> body) {
    String id = declare(style, name, List.of(first, second), result);
    bind(
        name,
        CelFunctionBinding.from(
            id, first.java(), second.java(), (a, b) -> call(() -> body.apply(a, b))));
  }

  /** Only for three arguments or more: with fewer, the interpreter wants one of the other forms. */
  void add(
      Style style,
      String name,
      List<Operand<?>> parameters,
      CelType result,
      Function<Object[], Object> body) {
    String id = declare(style, name, parameters, result);
    List<Class<?>> types = parameters.stream().<Class<?>>map(Operand::java).toList();
    bind(name, CelFunctionBinding.from(id, types, arguments -> call(() -> body.apply(arguments))));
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

  /** Returns the overload's id. */
  private String declare(Style style, String name, List<Operand<?>> parameters, CelType result) {
    List<CelOverloadDecl> overloads = declarations.computeIfAbsent(name, _ -> new ArrayList<>());
    String id = "kubernetes_%s_%d".formatted(name, overloads.size());
    List<CelType> types = parameters.stream().map(Operand::cel).toList();
    overloads.add(
        style == Style.METHOD
            ? CelOverloadDecl.newMemberOverload(id, result, types)
            : CelOverloadDecl.newGlobalOverload(id, result, types));
    return id;
  }

  private void bind(String name, CelFunctionBinding binding) {
    bindings.computeIfAbsent(name, _ -> new ArrayList<>()).add(binding);
  }

  static Object call(Supplier<Object> body) {
    try {
      return body.get();
    } catch (IllegalArgumentException fault) {
      throw new CelInvalidArgumentException(String.valueOf(fault.getMessage()));
    }
  }
}
