package io.merapi.translate.selector;

import io.merapi.engine.spec.DeviceSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One expression. It is compiled when first needed, so a cluster without devices never loads CEL.
 * One that Merapi cannot evaluate matches, which leaves the judgement to kube-scheduler.
 */
public final class CelSelector {
  private static final int MOST_REMEMBERED = 1024;

  /**
   * The API server bounds the cost for one device, but ours is for all of them, on the engine's
   * thread. So a selector may take this long for each, and run only so far into debt.
   */
  private static final long USUAL_NANOS = 250_000;

  private static final long MOST_DEBT = 2_000_000_000;

  /** One evaluation may have been held up by something else. */
  private static final long MOST_NANOS_COUNTED = MOST_DEBT / 8;

  private final String expression;
  private final Runnable onDoubt;
  private final LongSupplier nanoTime;
  private final Map<Object, Judgement> remembered = new HashMap<>();
  private @Nullable CompiledSelector compiled;
  private @Nullable String doubt;
  private long debt;

  CelSelector(String expression, Runnable onDoubt, LongSupplier nanoTime) {
    this.expression = expression;
    this.onDoubt = onDoubt;
    this.nanoTime = nanoTime;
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
        long start = nanoTime.getAsLong();
        judgement = compiled.evaluate(device);
        spend(nanoTime.getAsLong() - start);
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

  private void spend(long nanos) {
    debt = Math.max(0, debt + Math.min(nanos, MOST_NANOS_COUNTED) - USUAL_NANOS);
    if (debt > MOST_DEBT) {
      throw new UnsupportedOperationException("it takes too long for so many devices");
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
