package io.merapi.engine.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a pod would like of its node, and can do without.
 *
 * @param nodeAffinity the weights of the preferred terms that a node matches, added up
 * @param softTaints how many of a node's soft taints the pod does not tolerate, going by those
 *     alone
 * @param images one for each container, named as nodes list them
 * @param company its preferred pod affinity and anti-affinity
 * @param spread its {@code ScheduleAnyway} constraints
 * @param strategy what it has instead of the configured one, or null
 * @param points added to a node's score as they are, where a built-in score of weight 1 spans 100
 * @param isAgent whether it goes by the agent's part of the {@link Shards}
 */
public record Preferences(
    NodePreference nodeAffinity,
    NodePreference softTaints,
    List<String> images,
    List<Company> company,
    List<SpreadRule> spread,
    @Nullable ResourceStrategy strategy,
    NodePreference points,
    boolean isAgent) {
  public static final Preferences NONE = forCompany(List.of());

  /**
   * Pods to be near.
   *
   * @param weight negative for pods to keep away from
   */
  public record Company(PodTerm term, int weight) {}

  /** All that still matters of a bound pod's preferences. */
  public static Preferences forCompany(List<Company> company) {
    NodePreference none = NodePreference.NONE;
    return new Preferences(none, none, List.of(), company, List.of(), null, none, false);
  }

  public Preferences withPoints(NodePreference newPoints) {
    return new Preferences(
        nodeAffinity, softTaints, images, company, spread, strategy, newPoints, isAgent);
  }
}
