package io.merapi.server.policy;

import io.merapi.engine.spec.Extension;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.policy.SchedulingPolicy;
import io.merapi.translate.configuration.PolicyCatalog.Hook;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A policy that cannot harm the engine: where it fails, the cautious answer is given for it. */
final class GuardedPolicy implements Extension {
  private static final Logger LOG = LoggerFactory.getLogger(GuardedPolicy.class);

  /** A policy's words end up in statuses and events. */
  private static final int MOST_CHARACTERS = 200;

  private final String name;
  private final SchedulingPolicy policy;
  private final Set<Hook> turnedOn;
  private final MeterRegistry registry;
  private final Set<Hook> logged = EnumSet.noneOf(Hook.class);

  GuardedPolicy(String name, SchedulingPolicy policy, Set<Hook> turnedOn, MeterRegistry registry) {
    this.name = name;
    this.policy = policy;
    this.turnedOn = turnedOn;
    this.registry = registry;
  }

  @Override
  public @Nullable String objection(Task task, NodeSpec node) {
    if (turnedOn.contains(Hook.FILTER) && policy instanceof SchedulingPolicy.Filter filter) {
      return ask(
              Hook.FILTER,
              () -> filter.objection(Views.of(task), Views.of(node)).map(this::sign),
              () -> Optional.of("a failure of policy " + name))
          .orElse(null);
    }
    return null;
  }

  @Override
  public boolean scores() {
    return turnedOn.contains(Hook.SCORE) && policy instanceof SchedulingPolicy.Scorer;
  }

  @Override
  public double points(Task task, NodeSpec node, Resources used) {
    if (scores() && policy instanceof SchedulingPolicy.Scorer scorer) {
      return ask(
          Hook.SCORE,
          () -> requireFinite(scorer.points(Views.of(task), Views.of(node), used.amounts())),
          () -> 0.0);
    }
    return 0;
  }

  @Override
  public long rank(GroupSpec group) {
    if (turnedOn.contains(Hook.RANK) && policy instanceof SchedulingPolicy.Ranker ranker) {
      return ask(Hook.RANK, () -> ranker.rank(Views.of(group)), () -> Long.MAX_VALUE);
    }
    return 0;
  }

  @Override
  public @Nullable String refusal(GroupSpec group) {
    if (turnedOn.contains(Hook.ADMIT) && policy instanceof SchedulingPolicy.Admitter admitter) {
      return ask(
              Hook.ADMIT,
              () -> admitter.refusal(Views.of(group)).map(this::sign),
              () -> Optional.of("policy %s failed to judge the gang".formatted(name)))
          .orElse(null);
    }
    return null;
  }

  @Override
  public boolean spares(GroupSpec victim, GroupSpec claimant) {
    return turnedOn.contains(Hook.SPARE)
        && policy instanceof SchedulingPolicy.Protector protector
        && ask(
            Hook.SPARE, () -> protector.spares(Views.of(victim), Views.of(claimant)), () -> true);
  }

  private <T> T ask(Hook hook, Supplier<T> question, Supplier<T> cautiousAnswer) {
    try {
      return question.get();
    } catch (Throwable failure) {
      // Errors too: a missing class or endless recursion is as much the policy's own.
      report(hook, failure);
      return cautiousAnswer.get();
    }
  }

  private void report(Hook hook, Throwable failure) {
    String hookName = hook.name().toLowerCase(Locale.ROOT);
    Counter.builder("merapi_policy_failures")
        .description("Calls to a third party's policy that failed")
        .tags("policy", name, "hook", hookName)
        .register(registry)
        .increment();
    if (logged.add(hook)) {
      LOG.error(
          "Policy {} failed to {}; further failures are only counted", name, hookName, failure);
    }
  }

  private String sign(String words) {
    String shown =
        words.length() > MOST_CHARACTERS ? words.substring(0, MOST_CHARACTERS) + "..." : words;
    return "%s (policy %s)".formatted(shown, name);
  }

  private static double requireFinite(double points) {
    if (!Double.isFinite(points)) {
      throw new ArithmeticException("the score is " + points);
    }
    return points;
  }
}
