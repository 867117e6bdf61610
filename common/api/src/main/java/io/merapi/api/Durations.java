package io.merapi.api;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Durations as Go writes them, such as {@code 30s}, {@code 1.5h} or {@code 2h45m}. */
public final class Durations {
  private static final int MAX_LENGTH = 128;
  private static final Pattern TERM =
      Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)(ns|us|µs|μs|ms|s|m|h)");
  private static final Pattern DURATION = Pattern.compile("[+-]?(?:0|(?:" + TERM.pattern() + ")+)");

  private Durations() {}

  /** Throws an {@link IllegalArgumentException} that quotes the text if it is no duration. */
  public static Duration parse(String text) {
    if (text.length() > MAX_LENGTH || !DURATION.matcher(text).matches()) {
      throw new IllegalArgumentException(
          "\"%s\" is not a duration such as 500ms, 30s or 1h30m".formatted(text));
    }
    BigInteger nanos =
        TERM.matcher(text)
            .results()
            .map(term ->
                new BigDecimal(term.group(1)).multiply(nanosIn(term.group(2))).toBigInteger())
            .reduce(BigInteger.ZERO, BigInteger::add);
    if (nanos.bitLength() >= Long.SIZE) {
      throw new IllegalArgumentException("\"%s\" is longer than 292 years".formatted(text));
    }
    return Duration.ofNanos(text.startsWith("-") ? -nanos.longValue() : nanos.longValue());
  }

  private static BigDecimal nanosIn(String suffix) {
    TimeUnit unit =
        switch (suffix) {
          case "h" -> TimeUnit.HOURS;
          case "m" -> TimeUnit.MINUTES;
          case "s" -> TimeUnit.SECONDS;
          case "ms" -> TimeUnit.MILLISECONDS;
          case "ns" -> TimeUnit.NANOSECONDS;
          default -> TimeUnit.MICROSECONDS;
        };
    return BigDecimal.valueOf(unit.toNanos(1));
  }
}
