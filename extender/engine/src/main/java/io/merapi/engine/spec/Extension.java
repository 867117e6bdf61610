package io.merapi.engine.spec;

import org.jspecify.annotations.Nullable;

/** A third party's policy. Every method is pure, and none throws. */
public interface Extension {
  /** Like pods of one gang. */
  record Task(GroupSpec group, String role, Resources request) {}

  /** Null where the node will do, or else words that can follow "3 nodes with". */
  @Nullable String objection(Task task, NodeSpec node);

  /** Whether {@link #points} is worth asking, which costs a look at every node. */
  boolean scores();

  /** Added to the node's score, where a built-in score of weight 1 spans 100. */
  double points(Task task, NodeSpec node, Resources used);

  /** Of a queue's gangs of one priority, the lowest goes first. */
  long rank(GroupSpec group);

  /** Null if the gang may be admitted, or else a sentence that says why not. */
  @Nullable String refusal(GroupSpec group);

  /** Whether the victim's pods must not be evicted for the claimant. */
  boolean spares(GroupSpec victim, GroupSpec claimant);
}
