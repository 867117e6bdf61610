package io.merapi.translate;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;

/**
 * Compiles the regular expressions of one HyperNode. Repeat counts multiply, so a short pattern can
 * make a program that fills the heap, or the stack when it runs. Its size is therefore bounded
 * before it is compiled.
 */
final class NamePatterns {
  private static final int LONGEST_PATTERN = 1024;
  private static final int LARGEST_PROGRAM = 4096;
  private static final int LARGEST_TOTAL = 16 * LARGEST_PROGRAM;
  private static final Pattern REPEAT = Pattern.compile("\\{(\\d{1,4})(?:,(\\d{0,4}))?\\}");

  /** After these, a repeat may apply to more than one character. The E is that of a quotation. */
  private static final String ENDS_OF_GROUPS = ")}E?*+";

  private long total;

  /** Throws an {@link IllegalArgumentException} that says why a pattern cannot be used. */
  Pattern compile(String expression) {
    if (expression.length() > LONGEST_PATTERN) {
      throw new IllegalArgumentException(
          "its pattern is longer than %d characters".formatted(LONGEST_PATTERN));
    }
    long size = sizeOf(expression);
    if (size > LARGEST_PROGRAM) {
      throw new IllegalArgumentException(
          "its pattern's repeat counts are too large; use * or + in their place");
    }
    total += size;
    if (total > LARGEST_TOTAL) {
      throw new IllegalArgumentException("the HyperNode's patterns are too large together");
    }
    try {
      return Pattern.compile(expression);
    } catch (PatternSyntaxException failure) {
      throw new IllegalArgumentException(failure.getMessage(), failure);
    }
  }

  /**
   * The length with every repeat written out, or more. A repeated group is taken to reach back to
   * the start, which spares parsing it.
   */
  private static long sizeOf(String expression) {
    long size = 0;
    int position = 0;
    Matcher repeat = REPEAT.matcher(expression);
    while (size <= LARGEST_PROGRAM && repeat.find()) {
      size += repeat.start() - position;
      position = repeat.end();
      String most = repeat.group(2);
      int count =
          Math.max(1, Integer.parseInt(most == null || most.isEmpty() ? repeat.group(1) : most));
      boolean repeatsGroup =
          size > 0 && ENDS_OF_GROUPS.indexOf(expression.charAt(repeat.start() - 1)) >= 0;
      size = repeatsGroup ? size * count : size + count;
    }
    return size + expression.length() - position;
  }
}
