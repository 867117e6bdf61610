package io.merapi.translate.selector;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableExpr;
import java.util.HashMap;
import java.util.Map;

/**
 * Bounds an expression's size with its variables written out. A chain of {@code cel.bind} can
 * double a value at each link, and an evaluation cannot be interrupted.
 */
final class Expansion {
  private static final long MOST_TERMS = 50_000;

  private Expansion() {}

  /** Throws {@link UnsupportedOperationException} if it is too large. */
  static void check(CelExpr expression) {
    termsOf(expression, Map.of());
  }

  private static long termsOf(CelExpr expression, Map<String, Long> variables) {
    long terms =
        switch (expression.getKind()) {
          case IDENT -> variables.getOrDefault(expression.ident().name(), 1L);
          case COMPREHENSION -> termsOf(expression.comprehension(), variables);
          default ->
              1
                  + CelNavigableExpr.fromExpr(expression)
                      .children()
                      .mapToLong(child -> termsOf(child.expr(), variables))
                      .sum();
        };
    if (terms > MOST_TERMS) {
      throw new UnsupportedOperationException("its variables stand for too much");
    }
    return terms;
  }

  private static long termsOf(CelExpr.CelComprehension loop, Map<String, Long> variables) {
    long range = termsOf(loop.iterRange(), variables);
    long start = termsOf(loop.accuInit(), variables);
    Map<String, Long> inner = new HashMap<>(variables);
    inner.put(loop.iterVar(), range);
    inner.put(loop.iterVar2(), range);
    inner.put(loop.accuVar(), start);
    return range + start + termsOf(loop.loopStep(), inner) + termsOf(loop.result(), inner);
  }
}
