package io.merapi.gpu.health;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which Xids withdraw a card. It follows the immediate action in NVIDIA's Xid catalogue. */
final class Xids {
  static final int DOUBLE_BIT_ERROR = 48;
  static final int REMAPPING_FAILURE = 64;

  /** The action is to restart the application, or none. */
  private static final Set<Integer> HARMLESS =
      Set.of(
          8, 11, 13, 14, 25, 31, 32, 37, 38, 39, 40, 41, 43, 44, 45, 60, 63, 66, 67, 68, 69, 70, 71,
          72, 75, 76, 77, 80, 82, 83, 84, 85, 86, 88, 89, 92, 93, 94, 96, 97, 98, 99, 100, 101, 102,
          103, 104, 105, 106, 107, 108, 121, 126, 127, 128, 129, 130, 131, 132, 133, 134, 135, 137,
          139, 141, 152, 153, 157, 160, 161, 162, 163, 164, 165);

  /** The action is a reset, a reboot or a repair. */
  private static final Map<Integer, String> GRAVE =
      Map.ofEntries(
          Map.entry(46, "the card stopped working"),
          Map.entry(DOUBLE_BIT_ERROR, "a memory error could not be corrected"),
          Map.entry(54, "a power cable is not attached"),
          Map.entry(62, "a controller on the card halted"),
          Map.entry(REMAPPING_FAILURE, "a bad row of memory could not be replaced"),
          Map.entry(74, "an NVLink failed"),
          Map.entry(79, "the card fell off the bus"),
          Map.entry(95, "a memory error could not be contained"),
          Map.entry(109, "a switch between contexts timed out"),
          Map.entry(110, "the card had a security fault"),
          Map.entry(119, "the card's firmware did not answer"),
          Map.entry(120, "the card's firmware failed"),
          Map.entry(136, "a link could not be trained"),
          Map.entry(140, "the driver could not recover from a memory error"),
          Map.entry(143, "the card could not be started"),
          Map.entry(151, "the card could not change its keys"),
          Map.entry(155, "an NVLink went down"),
          Map.entry(156, "a part of the card was retired"),
          Map.entry(158, "the card timed out for good"));

  private final Set<Integer> ignored;
  private final Set<Integer> added;

  Xids(Set<Integer> ignored, Set<Integer> added) {
    this.ignored = Set.copyOf(ignored);
    this.added = Set.copyOf(added);
  }

  boolean isIgnored(int xid) {
    return ignored.contains(xid);
  }

  boolean isAdded(int xid) {
    return added.contains(xid);
  }

  /**
   * The fault in words, if the Xid is one.
   *
   * @param advised whether the driver says by itself when the card needs a reset. It is then left
   *     to judge the Xids that are new, or whose weight depends on details that NVML withholds.
   */
  Optional<String> fault(int xid, boolean advised) {
    boolean grave = isAdded(xid) || GRAVE.containsKey(xid) || !(advised || HARMLESS.contains(xid));
    if (!grave || isIgnored(xid)) {
      return Optional.empty();
    }
    String otherwise =
        isAdded(xid)
            ? "this node is set to take it for a fault"
            : "an error that is not known to be harmless";
    return Optional.of("Xid " + xid + ", " + GRAVE.getOrDefault(xid, otherwise));
  }
}
