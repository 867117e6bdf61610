package io.merapi.cli.simulation;

import io.merapi.cli.scenario.Scenario;
import io.merapi.engine.spec.DomainPacking;
import io.merapi.engine.spec.Extension;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeCards;
import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.ResourceStrategy;
import io.merapi.engine.spec.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The BestFit of Weng et al., as the only score of the engine. Its published results show whether
 * the experiment has been set up as theirs was.
 */
public final class BestFit implements Extension {
  private static final double LARGEST_MILLICORES = 128_000;
  private static final double LARGEST_GPUS = 8;

  /** Of equal scores, the first node by name wins. */
  private final Map<String, Double> handicaps = new HashMap<>();

  private BestFit(List<NodeSpec> nodes) {
    nodes.stream()
        .map(NodeSpec::name)
        .sorted()
        .forEach(name -> handicaps.put(name, (double) handicaps.size() / nodes.size()));
  }

  public static Policy policyFor(Scenario scenario) {
    Policy usual = Policy.DEFAULT;
    return usual.choosing(
        new NodeChoice(
            Map.of(),
            Map.of(),
            false,
            ResourceStrategy.NONE,
            Map.of(),
            Map.of(),
            DomainPacking.DEFAULT,
            false),
        List.of(new BestFit(scenario.nodes())));
  }

  @Override
  public double points(Task task, NodeSpec node, Resources used) {
    ToLongFunction<String> left =
        name ->
            amount(node.allocatable(), name) - amount(used, name) - amount(task.request(), name);
    NodeCards cards = node.cards();
    double gpus =
        cards.cards().isEmpty()
            ? (double) left.applyAsLong("nvidia.com/gpu")
            : (double) left.applyAsLong(cards.memoryResource()) / cards.cards().getFirst().memory();
    double emptiness =
        (left.applyAsLong(Resources.CPU) / LARGEST_MILLICORES + gpus / LARGEST_GPUS) / 2;
    return Math.floor(100 * (1 - emptiness)) - handicaps.getOrDefault(node.name(), 0.0);
  }

  @Override
  public boolean scores() {
    return true;
  }

  @Override
  public @Nullable String objection(Task task, NodeSpec node) {
    return null;
  }

  @Override
  public long rank(GroupSpec group) {
    return 0;
  }

  @Override
  public @Nullable String refusal(GroupSpec group) {
    return null;
  }

  @Override
  public boolean spares(GroupSpec victim, GroupSpec claimant) {
    return false;
  }

  private static long amount(Resources resources, String name) {
    return resources.amounts().getOrDefault(name, 0L);
  }
}
