package io.merapi.api.vgpu;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One entry of {@link VgpuNames#REGISTER}.
 *
 * @param shares how many containers it serves at most
 * @param memory in the unit of {@code vgpu-memory}: MiB divided by {@code gpuMemoryFactor}
 * @param type {@code NVIDIA-} and the model's name
 */
public record Card(String uuid, int shares, int memory, String type, boolean healthy, String mode) {
  /** Volcano's name for sharing by a preloaded limiter, whichever limiter that is. */
  public static final String SHARED_MODE = "hami-core";

  public static final String MIG_MODE = "mig";

  /** More than any machine has. It bounds the work that one annotation can cause. */
  public static final int MOST_ON_A_NODE = 64;

  public static String format(List<Card> cards) {
    return cards.stream().map(Card::entry).collect(Collectors.joining());
  }

  /**
   * Reads a register.
   *
   * @throws IllegalArgumentException naming what is wrong with it
   */
  public static List<Card> parse(String register) {
    List<Card> cards = Fields.entries(register, ":").stream().map(Card::parseEntry).toList();
    if (cards.size() > MOST_ON_A_NODE) {
      throw new IllegalArgumentException("it lists more than " + MOST_ON_A_NODE + " cards");
    }
    Set<String> seen = new HashSet<>();
    for (Card card : cards) {
      if (!seen.add(card.uuid)) {
        throw new IllegalArgumentException("it lists " + Fields.quote(card.uuid) + " twice");
      }
    }
    return cards;
  }

  private String entry() {
    String plainType = type.replaceAll("[,:]", " ");
    return uuid + "," + shares + "," + memory + "," + plainType + "," + healthy + "," + mode + ":";
  }

  private static Card parseEntry(String entry) {
    List<String> fields = Fields.of(entry, 6);
    String uuid = fields.getFirst();
    // It is copied into grants, where other signs have meanings.
    if (!uuid.matches("[\\w./-]{1,96}")) {
      throw new IllegalArgumentException(Fields.quote(uuid) + " is not a card's UUID");
    }
    String health = fields.get(4);
    if (!health.equalsIgnoreCase("true") && !health.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException(
          "the health of " + uuid + " is " + Fields.quote(health) + ", not true or false");
    }
    return new Card(
        uuid,
        Fields.count(fields.get(1), "the share count of " + uuid),
        Fields.count(fields.get(2), "the memory of " + uuid),
        fields.get(3),
        Boolean.parseBoolean(health),
        fields.get(5));
  }
}
