package io.merapi.engine.protocol;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What stands in a gang's way, in figures.
 *
 * @param limit null if no amount falls short, but some rule
 * @param raises the queues' limits that it would pass, if nothing else is in its way
 * @param relief null if it would not fit once all of Merapi's pods had ended
 * @param lendableFor for how many milliseconds it could borrow the room that bars it, or null
 * @param higherTiers those above the highest that it allows, in rising order
 * @param higherPriorities those with which it would outrank more gangs of its queue, in rising
 *     order
 */
public record Obstacles(
    @Nullable Limit limit,
    List<Limit> raises,
    NodeSurvey nodes,
    @Nullable Relief relief,
    @Nullable Long lendableFor,
    List<Integer> higherTiers,
    List<Integer> higherPriorities) {

  /** What a limit is of. */
  public enum Scope {
    QUEUE,
    CLUSTER,
    HYPERNODE,
    /** Of the node that lacks least, for one pod. */
    NODE
  }

  /** An amount that falls short. What is available leaves out what is kept for others. */
  public record Limit(
      Scope scope, String name, String resource, long needed, long available, long size) {}

  /**
   * What each node makes of the member that is hardest to place.
   *
   * @param exclusions how many nodes raise each objection, as words that follow "3 nodes with"
   * @param waivable those objections that the pod's own selectors and tolerations could answer
   */
  public record NodeSurvey(
      String pod,
      int fitting,
      Map<String, Integer> exclusions,
      List<String> waivable,
      @Nullable Miss closest) {}

  /** The node or HyperNode that comes nearest, with words that follow its name. */
  public record Miss(Scope scope, String name, String words) {}

  /**
   * The pods whose end would be the first to let it start, were nobody ahead of it.
   *
   * @param at when they are expected to have ended, or null if that is not known of them all
   */
  public record Relief(int pods, int gangs, @Nullable Long at) {}
}
