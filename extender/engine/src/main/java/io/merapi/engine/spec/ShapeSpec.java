package io.merapi.engine.spec;

import java.util.List;

/** All that a pod asks of a node. Like pods have equal shapes. */
public record ShapeSpec(
    Resources request,
    NodeRule nodeRule,
    List<HostPort> hostPorts,
    List<PodTerm> affinity,
    List<PodTerm> antiAffinity,
    List<SpreadRule> spread,
    Preferences preferences,
    CardWish cards,
    NumaWish numa,
    ClaimWish claims,
    Habits habits) {
  /**
   * A shape with no preferences, which asks for no shared GPU, no claim and nothing to be aligned.
   */
  public ShapeSpec(
      Resources request,
      NodeRule nodeRule,
      List<HostPort> hostPorts,
      List<PodTerm> affinity,
      List<PodTerm> antiAffinity,
      List<SpreadRule> spread) {
    this(
        request,
        nodeRule,
        hostPorts,
        affinity,
        antiAffinity,
        spread,
        Preferences.NONE,
        CardWish.NONE,
        NumaWish.NONE,
        ClaimWish.NONE,
        Habits.NONE);
  }

  /** A shape that asks for amounts and nothing more. */
  public static ShapeSpec of(Resources request) {
    return new ShapeSpec(request, NodeRule.ANY_NODE, List.of(), List.of(), List.of(), List.of());
  }

  public ShapeSpec preferring(Preferences newPreferences) {
    return new ShapeSpec(
        request,
        nodeRule,
        hostPorts,
        affinity,
        antiAffinity,
        spread,
        newPreferences,
        cards,
        numa,
        claims,
        habits);
  }

  public ShapeSpec asking(CardWish newCards) {
    return new ShapeSpec(
        request,
        nodeRule,
        hostPorts,
        affinity,
        antiAffinity,
        spread,
        preferences,
        newCards,
        numa,
        claims,
        habits);
  }

  public ShapeSpec aligning(NumaWish newNuma) {
    return new ShapeSpec(
        request,
        nodeRule,
        hostPorts,
        affinity,
        antiAffinity,
        spread,
        preferences,
        cards,
        newNuma,
        claims,
        habits);
  }

  public ShapeSpec having(Habits newHabits) {
    return new ShapeSpec(
        request,
        nodeRule,
        hostPorts,
        affinity,
        antiAffinity,
        spread,
        preferences,
        cards,
        numa,
        claims,
        newHabits);
  }

  public ShapeSpec claiming(ClaimWish newClaims) {
    return new ShapeSpec(
        request,
        nodeRule,
        hostPorts,
        affinity,
        antiAffinity,
        spread,
        preferences,
        cards,
        numa,
        newClaims,
        habits);
  }
}
