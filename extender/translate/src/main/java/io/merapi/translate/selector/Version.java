package io.merapi.translate.selector;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A semantic version. Its build plays no part in order or equality, so it is not kept. */
public record Version(long major, long minor, long patch, List<String> preRelease)
    implements Comparable<Version> {
  private static final String NUMBER = "(0|[1-9]\\d{0,17})";
  private static final String WORDS = "[0-9A-Za-z-]+(?:\\.[0-9A-Za-z-]+)*";
  private static final Pattern SYNTAX =
      Pattern.compile(
          String.join("\\.", NUMBER, NUMBER, NUMBER)
              + "(?:-("
              + WORDS
              + "))?(?:\\+"
              + WORDS
              + ")?");
  private static final Comparator<Version> ORDER =
      Comparator.comparingLong(Version::major)
          .thenComparingLong(Version::minor)
          .thenComparingLong(Version::patch)
          .thenComparing(version -> version.preRelease().isEmpty())
          .thenComparing(
              version -> version.preRelease().toArray(String[]::new),
              (left, right) -> Arrays.compare(left, right, Version::compareWords));

  /** Throws an {@link IllegalArgumentException} that quotes text which is no version. */
  public static Version parse(String text) {
    Matcher parts = SYNTAX.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("\"%s\" is not a version such as 1.2.0".formatted(text));
    }
    return new Version(
        Long.parseLong(parts.group(1)),
        Long.parseLong(parts.group(2)),
        Long.parseLong(parts.group(3)),
        parts.group(4) == null ? List.of() : List.of(parts.group(4).split("\\.")));
  }

  /** Also takes a leading v, leading zeros, and a version without minor or patch. */
  static Version parseLoosely(String text) {
    List<String> parts = new ArrayList<>(List.of(text.replaceFirst("^v", "").split("\\.", 3)));
    parts.replaceAll(part -> part.replaceFirst("^0+(?=\\d)", ""));
    while (parts.size() < 3) {
      parts.add("0");
    }
    return parse(String.join(".", parts));
  }

  @Override
  public int compareTo(Version other) {
    return ORDER.compare(this, other);
  }

  /** Numbers go by their values, and come before other words. */
  private static int compareWords(String left, String right) {
    if (isNumber(left) != isNumber(right)) {
      return isNumber(left) ? -1 : 1;
    }
    return isNumber(left)
        ? new BigInteger(left).compareTo(new BigInteger(right))
        : left.compareTo(right);
  }

  private static boolean isNumber(String word) {
    return word.chars().allMatch(Character::isDigit);
  }
}
