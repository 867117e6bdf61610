package io.merapi.engine.spec;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A node. A cordon appears as its taint.
 *
 * @param taints those that keep new pods away
 * @param images the size in bytes of each image that it has, under each of the image's names
 */
public record NodeSpec(
    String name,
    Map<String, String> labels,
    List<Taint> taints,
    Resources allocatable,
    Drawbacks drawbacks,
    Map<String, Long> images,
    NodeCards cards,
    NodeDevices devices) {
  /** A mark that pods must tolerate. */
  public record Taint(String key, String value, String effect) {
    private static final Set<String> OUT_OF_SERVICE =
        Set.of(
            "node.kubernetes.io/unschedulable",
            "node.kubernetes.io/not-ready",
            "node.kubernetes.io/unreachable");

    public boolean meansOutOfService() {
      return OUT_OF_SERVICE.contains(key);
    }
  }

  /**
   * What makes a node a second choice.
   *
   * @param spot whether its provider may take it back
   * @param softTaints those with the effect {@code PreferNoSchedule}
   */
  public record Drawbacks(boolean spot, List<Taint> softTaints) {
    public static final Drawbacks NONE = new Drawbacks(false, List.of());
  }

  /** A node with no devices for claims. */
  public NodeSpec(
      String name,
      Map<String, String> labels,
      List<Taint> taints,
      Resources allocatable,
      Drawbacks drawbacks,
      Map<String, Long> images,
      NodeCards cards) {
    this(name, labels, taints, allocatable, drawbacks, images, cards, NodeDevices.NONE);
  }

  /** A node with no drawbacks, images or shared GPUs. */
  public NodeSpec(
      String name, Map<String, String> labels, List<Taint> taints, Resources allocatable) {
    this(name, labels, taints, allocatable, Drawbacks.NONE, Map.of(), NodeCards.NONE);
  }

  /** False if it is cordoned, not ready or unreachable. */
  public boolean isInService() {
    return taints.stream().noneMatch(Taint::meansOutOfService);
  }

  public NodeSpec with(NodeCards newCards) {
    return new NodeSpec(name, labels, taints, allocatable, drawbacks, images, newCards, devices);
  }

  /** The supply is the most that claims of these devices could be charged. */
  public NodeSpec with(NodeDevices newDevices, Resources supply) {
    return new NodeSpec(
        name, labels, taints, allocatable.plus(supply), drawbacks, images, cards, newDevices);
  }
}
