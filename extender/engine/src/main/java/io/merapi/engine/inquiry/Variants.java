package io.merapi.engine.inquiry;

import io.merapi.engine.protocol.Candidate;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.ShapeSpec;
import io.merapi.engine.spec.TopologyWish;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A candidate with one thing changed. */
final class Variants {
  private record Waiver(NodeRule rule, String waived) implements NodeRule {
    @Override
    public @Nullable String objection(NodeSpec node) {
      return rule.objections(node)
          .filter(each -> !each.equals(waived) || !node.isInService())
          .findFirst()
          .orElse(null);
    }
  }

  private Variants() {}

  static Candidate estimated(Candidate old, long estimate) {
    GroupTerms was = old.group().terms();
    GroupTerms terms =
        new GroupTerms(
            estimate,
            was.slaWaitingTime(),
            was.preemptable(),
            was.mayEvictOthers(),
            was.minAvailable(),
            was.maxUnavailable(),
            was.mayGrow(),
            was.dismissal(),
            was.rescheduledAt(),
            was.heldUntil());
    GroupSpec group = old.group();
    return new Candidate(
        with(group, group.priority(), group.minResources(), group.topology(), terms), old.pods());
  }

  static Candidate withinTier(Candidate old, int tier) {
    GroupSpec group = old.group();
    return new Candidate(
        with(
            group,
            group.priority(),
            group.minResources(),
            new TopologyWish(true, tier, null),
            group.terms()),
        old.pods());
  }

  static Candidate withPriority(Candidate old, int priority) {
    GroupSpec group = old.group();
    return new Candidate(
        with(group, priority, group.minResources(), group.topology(), group.terms()), old.pods());
  }

  static Candidate cutTo(Candidate old, int pods) {
    return new Candidate(old.group().needing(pods), old.pods().subList(0, pods));
  }

  static Candidate waiving(Candidate old, String objection) {
    return new Candidate(
        old.group(),
        reshaped(
            old, shape -> with(shape, shape.request(), new Waiver(shape.nodeRule(), objection))));
  }

  /** With no pod asking for more than that. Its minResources would follow, and are left out. */
  static Candidate asking(Candidate old, String resource, long most) {
    GroupSpec group = old.group();
    return new Candidate(
        with(group, group.priority(), Resources.NONE, group.topology(), group.terms()),
        reshaped(
            old,
            shape -> {
              Map<String, Long> amounts = new HashMap<>(shape.request().amounts());
              amounts.computeIfPresent(resource, (_, amount) -> Math.min(amount, most));
              return with(shape, new Resources(amounts), shape.nodeRule());
            }));
  }

  private static List<PodSpec> reshaped(Candidate old, UnaryOperator<ShapeSpec> change) {
    Map<ShapeSpec, ShapeSpec> shapes = new HashMap<>();
    return old.pods().stream()
        .map(pod -> pod.with(shapes.computeIfAbsent(pod.shape(), change)))
        .toList();
  }

  private static ShapeSpec with(ShapeSpec old, Resources request, NodeRule rule) {
    return new ShapeSpec(
        request,
        rule,
        old.hostPorts(),
        old.affinity(),
        old.antiAffinity(),
        old.spread(),
        old.preferences(),
        old.cards(),
        old.numa(),
        old.claims(),
        old.habits());
  }

  private static GroupSpec with(
      GroupSpec old,
      int priority,
      Resources minResources,
      @Nullable TopologyWish topology,
      GroupTerms terms) {
    return new GroupSpec(
        old.ref(),
        old.uid(),
        old.createdAt(),
        old.queue(),
        priority,
        old.minMember(),
        old.minTaskMember(),
        minResources,
        topology,
        old.subGroups(),
        terms,
        old.tasks(),
        old.labels(),
        old.blueprint(),
        old.hint(),
        old.fault());
  }
}
