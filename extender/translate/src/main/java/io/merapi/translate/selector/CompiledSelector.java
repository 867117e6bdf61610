package io.merapi.translate.selector;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelErrorCode;
import dev.cel.common.CelException;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import io.merapi.engine.spec.DeviceSpec;
import java.util.List;
import java.util.Set;

/**
 * An expression, ready to run. The API server has accepted it, so what does not compile, runs too
 * long or breaks the interpreter is our shortcoming: an {@link UnsupportedOperationException}.
 */
final class CompiledSelector {
  private static final Set<CelErrorCode> OUR_SHORTCOMINGS =
      Set.of(
          CelErrorCode.INTERNAL_ERROR,
          CelErrorCode.AMBIGUOUS_OVERLOAD,
          CelErrorCode.TYPE_NOT_FOUND,
          CelErrorCode.ITERATION_BUDGET_EXCEEDED);

  private final CelRuntime.Program program;
  private final Reads reads;

  CompiledSelector(String expression) {
    try {
      CelAbstractSyntaxTree tree = Environment.CEL.compile(expression).getAst();
      Expansion.check(tree.getExpr());
      program = Environment.CEL.createProgram(tree);
      reads = new Reads(tree);
    } catch (CelException failure) {
      throw new UnsupportedOperationException(causeOf(failure), failure);
    }
  }

  /** Equal for devices that the expression cannot tell apart. */
  Object likenessOf(DeviceSpec device) {
    return List.of(
        device.driver(),
        device.shareable(),
        reads.mask(device.attributes()),
        reads.mask(device.capacity()));
  }

  Judgement evaluate(DeviceSpec device) {
    try {
      if (program.eval(DeviceVariable.bind(device)) instanceof Boolean matches) {
        return matches ? Judgement.Answer.MATCH : Judgement.Answer.NO_MATCH;
      }
      return new Judgement.Failure("its result is neither true nor false");
    } catch (CelEvaluationException failure) {
      if (failure.getCause() instanceof UnsupportedOperationException ours) {
        throw ours;
      }
      if (OUR_SHORTCOMINGS.contains(failure.getErrorCode())) {
        throw new UnsupportedOperationException(causeOf(failure), failure);
      }
      return new Judgement.Failure(causeOf(failure));
    }
  }

  /** The message's first line, without its position and full stop. */
  private static String causeOf(CelException failure) {
    return String.valueOf(failure.getMessage())
        .lines()
        .findFirst()
        .orElse("")
        .replaceFirst("^(ERROR: |evaluation error( at )?)(<input>[:\\d]*)?: ", "")
        .replaceFirst("(\\.| \\(in container ''\\))$", "");
  }
}
