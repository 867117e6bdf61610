package io.merapi.api.vgpu;

import java.util.List;
import java.util.stream.Collectors;

/**
 * The format of {@link VgpuNames#LINKS}: how well each card reaches each other, as a square table
 * in the register's order. Rows end with {@code :}, and more is better.
 */
public final class CardLinks {
  /** Between NUMA nodes, when nothing is known, and from a card to itself. */
  public static final int SYSTEM = 0;

  public static final int NUMA_NODE = 1;
  public static final int HOST_BRIDGE = 2;
  public static final int SEVERAL_SWITCHES = 3;
  public static final int ONE_SWITCH = 4;
  public static final int BOARD = 5;

  private CardLinks() {}

  /** For cards that so many NVLinks join, directly or through NVSwitches. */
  public static int nvLinks(int count) {
    return 10 + count;
  }

  public static String format(List<List<Integer>> rows) {
    return rows.stream()
        .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(",", "", ":")))
        .collect(Collectors.joining());
  }

  /**
   * Reads the table of a node with so many cards.
   *
   * @throws IllegalArgumentException naming what is wrong with it
   */
  public static List<List<Integer>> parse(String text, int cards) {
    List<List<Integer>> rows =
        Fields.entries(text, ":").stream()
            .map(row ->
                Fields.entries(row, ",").stream()
                    .map(link -> Fields.count(link, "a link"))
                    .toList())
            .toList();
    if (rows.size() != cards || rows.stream().anyMatch(row -> row.size() != cards)) {
      throw new IllegalArgumentException("it is not a table of " + cards + " by " + cards);
    }
    return rows;
  }
}
