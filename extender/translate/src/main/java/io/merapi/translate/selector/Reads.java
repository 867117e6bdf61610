package io.merapi.translate.selector;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.navigation.CelNavigableExpr;
import dev.cel.common.types.CelKind;
import dev.cel.common.types.CelType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Which values of a device an expression can read. */
final class Reads {
  private static final Set<String> LOOK_UPS = Set.of("_[_]", "_[?_]", "_?._");

  private static final Set<String> ON_KEYS = Set.of("@in", "size", "hasValue");

  private final CelAbstractSyntaxTree tree;
  private final Set<String> words = new HashSet<>();
  private boolean readsAll;

  Reads(CelAbstractSyntaxTree tree) {
    this.tree = tree;
    CelNavigableAst.fromAst(tree).getRoot().allNodes().forEach(this::note);
  }

  /** The values by name, with a blank for each that the expression never reads. */
  Map<String, Object> mask(Map<String, ?> values) {
    Map<String, Object> masked = new HashMap<>(values);
    if (!readsAll) {
      masked.replaceAll(
          (name, value) -> words.contains(name.substring(name.indexOf('/') + 1)) ? value : "");
    }
    return masked;
  }

  private void note(CelNavigableExpr node) {
    CelExpr expression = node.expr();
    if (expression.getKind() == CelExpr.ExprKind.Kind.SELECT) {
      words.add(expression.select().field());
    } else if (isText(expression)) {
      words.add(expression.constant().stringValue());
    }
    if (tree.getType(expression.id()).filter(Reads::holdsValues).isPresent()) {
      readsAll |=
          !node.parent().map(parent -> namesWhatItReads(parent.expr(), expression)).orElse(false);
    }
  }

  private static boolean namesWhatItReads(CelExpr user, CelExpr map) {
    return switch (user.getKind()) {
      case SELECT -> true;
      case CALL ->
          ON_KEYS.contains(user.call().function())
              || (LOOK_UPS.contains(user.call().function())
                  && isText(user.call().args().getLast()));
      // What is not looped over is passed on, as by cel.bind, and judged where it is used.
      case COMPREHENSION -> user.comprehension().iterRange().id() != map.id();
      default -> false;
    };
  }

  private static boolean holdsValues(CelType type) {
    return type.kind() == CelKind.MAP
        || type.kind() == CelKind.STRUCT
        || type.parameters().stream().anyMatch(Reads::holdsValues);
  }

  private static boolean isText(CelExpr expression) {
    return expression.getKind() == CelExpr.ExprKind.Kind.CONSTANT
        && expression.constant().getKind() == CelConstant.Kind.STRING_VALUE;
  }
}
