package io.merapi.translate.selector;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;

/**
 * Compiles regular expressions. The library writes out every counted repetition, so that a few
 * nested ones would fill the heap, and the API server does not check a pattern that is computed.
 */
final class Patterns {
  private static final double LARGEST = 1_000_000;
  private static final Pattern REPETITION = Pattern.compile("\\{(?:(\\d+),?|\\d+,(\\d+))\\}");

  private Patterns() {}

  static Matcher match(String pattern, String text) {
    double size = pattern.length();
    for (Matcher each = REPETITION.matcher(pattern); each.find(); ) {
      size *= Math.max(1, Double.parseDouble(each.group(each.group(1) == null ? 2 : 1)));
    }
    if (size > LARGEST) {
      throw new UnsupportedOperationException("a regular expression has too many repetitions");
    }
    try {
      return Pattern.compile(pattern).matcher(text);
    } catch (PatternSyntaxException fault) {
      throw new IllegalArgumentException(fault.getMessage(), fault);
    }
  }
}
