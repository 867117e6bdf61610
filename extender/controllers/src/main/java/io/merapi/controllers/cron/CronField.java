package io.merapi.controllers.cron;

import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The five fields, in the dialect of Volcano and Kubernetes. The Java libraries for cron speak
 * other dialects, which differ on steps, on question marks and on how the two kinds of day combine.
 */
enum CronField {
  MINUTE(0, 59),
  HOUR(0, 23),
  DAY_OF_MONTH(1, 31),
  MONTH(1, 12, "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"),
  DAY_OF_WEEK(0, 6, "sun", "mon", "tue", "wed", "thu", "fri", "sat");

  private static final Pattern RANGE =
      Pattern.compile(
          "(?:(?<star>[*?])|(?<low>\\+?\\w+)(?:-(?<high>\\+?\\w+))?)(?:/(?<step>\\+?\\d{1,9}))?");

  private final int lowest;
  private final int highest;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> names;

  CronField(int lowest, int highest, String... names) {
    this.lowest = lowest;
    this.highest = highest;
    this.names = List.of(names);
  }

  /**
   * What a field matches.
   *
   * @param starred whether it has a star with no step, and so leaves the choice of day to the other
   *     field
   */
  record Values(BitSet numbers, boolean starred) {}

  Values parse(String text) {
    BitSet numbers = new BitSet();
    boolean starred = false;
    for (String range : text.split(",", -1)) {
      if (!range.isEmpty()) {
        starred |= add(range, numbers);
      }
    }
    return new Values(numbers, starred);
  }

  private boolean add(String range, BitSet numbers) {
    Matcher parts = RANGE.matcher(range);
    if (!parts.matches()) {
      throw refusal(range, "is not a value, a range or a step");
    }
    boolean star = parts.group("star") != null;
    boolean stepped = parts.group("step") != null;
    int step = stepped ? Integer.parseInt(parts.group("step")) : 1;
    int low = star ? lowest : number(parts.group("low"));
    int impliedHigh = star || stepped ? highest : low;
    int high = parts.group("high") == null ? impliedHigh : number(parts.group("high"));
    if (step == 0) {
      throw refusal(range, "has a step of zero");
    }
    if (low > high) {
      throw refusal(range, "ends before it starts");
    }
    IntStream.iterate(low, value -> value <= high, value -> value + step).forEach(numbers::set);
    return star && step == 1;
  }

  private int number(String word) {
    int named = names.indexOf(word.toLowerCase(Locale.ROOT));
    if (named >= 0) {
      return lowest + named;
    }
    int value = word.matches("\\+?\\d{1,9}") ? Integer.parseInt(word) : -1;
    if (value < lowest || value > highest) {
      String byName =
          names.isEmpty() ? "" : " or %s to %s".formatted(names.getFirst(), names.getLast());
      throw refusal(word, "is not from %d to %d%s".formatted(lowest, highest, byName));
    }
    return value;
  }

  private IllegalArgumentException refusal(String text, String fault) {
    return new IllegalArgumentException(
        "the %s \"%s\" %s"
            .formatted(name().toLowerCase(Locale.ROOT).replace('_', ' '), text, fault));
  }
}
