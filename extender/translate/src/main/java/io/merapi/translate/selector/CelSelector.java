package io.merapi.translate.selector;

import io.merapi.engine.spec.DeviceSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One expression. It is compiled when first needed, so a cluster without devices never loads CEL.
 * One that Merapi cannot evaluate matches, which leaves the judgement to kube-scheduler.
 */
public final class CelSelector {
  private static final int MOST_REMEMBERED = 1024;

  private final String expression;
  private final Runnable onDoubt;
  private final Map<Object, Judgement> remembered = new HashMap<>();
  private @Nullable CompiledSelector compiled;
  private @Nullable String doubt;

  CelSelector(String expression, Runnable onDoubt) {
    this.expression = expression;
    this.onDoubt = onDoubt;
  }

  public Judgement judge(DeviceSpec device) {
    if (doubt != null) {
      return Judgement.Answer.MATCH;
    }
    try {
      if (compiled == null) {
        compiled = new CompiledSelector(expression);
      }
      // Devices that differ only in what it never reads, such as their UUIDs, are one question.
      Object likeness = compiled.likenessOf(device);
      Judgement judgement = remembered.get(likeness);
      if (judgement == null) {
        judgement = compiled.evaluate(device);
        if (remembered.size() == MOST_REMEMBERED) {
          remembered.clear();
        }
        remembered.put(likeness, judgement);
      }
      return judgement;
    } catch (RuntimeException | StackOverflowError beyondUs) {
      doubt = String.valueOf(beyondUs.getMessage());
      onDoubt.run();
      return Judgement.Answer.MATCH;
    }
  }

  public String expression() {
    return expression;
  }

  /** Why it is left to kube-scheduler, once that has turned out. */
  public Optional<String> doubt() {
    return Optional.ofNullable(doubt);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CelSelector selector && expression.equals(selector.expression);
  }

  @Override
  public int hashCode() {
    return expression.hashCode();
  }
}
