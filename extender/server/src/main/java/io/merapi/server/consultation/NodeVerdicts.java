package io.merapi.server.consultation;

import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The predicate's answers for one kind of pod. Only refusals are stored, since a thousand gangs may
 * wait on thousands of nodes.
 *
 * @param scope the pod's own rule, by which the nodes to ask about were chosen
 * @param known the nodes as they then were, or null to accept those that were not asked about
 */
record NodeVerdicts(
    NodeRule scope, @Nullable Map<String, NodeSpec> known, Map<String, String> refusals) {

  private record Narrowed(NodeRule own, NodeVerdicts verdicts) implements NodeRule {
    @Override
    public @Nullable String objection(NodeSpec node) {
      String objection = own.objection(node);
      return objection != null ? objection : verdicts.objection(node);
    }
  }

  NodeRule narrow(NodeRule own) {
    return new Narrowed(own, this);
  }

  /** The engine takes this for each pod of a gang, so it does not visit every node. */
  @Override
  public int hashCode() {
    return 31 * scope.hashCode() + refusals.size();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NodeVerdicts that
        && scope.equals(that.scope)
        && refusals.equals(that.refusals)
        && Objects.equals(known, that.known);
  }

  private @Nullable String objection(NodeSpec node) {
    boolean unasked =
        known != null
            && (!Inventory.essenceOf(node).equals(known.get(node.name()))
                || scope.objection(node) != null);
    return refusals.getOrDefault(node.name(), unasked ? "no answer yet from the extender" : null);
  }
}
