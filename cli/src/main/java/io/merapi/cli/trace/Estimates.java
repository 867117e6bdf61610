package io.merapi.cli.trace;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What the engine is told of how long a trace's jobs will run. */
public enum Estimates {
  /** What their owners asked for, where the trace has that. */
  GIVEN,
  EXACT,
  /** Up to ten times too long, and then rounded up, as people's are. */
  PADDED,
  NONE;

  private static final int MOST_PADDING = 10;
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final List<Long> ROUND_TIMES =
      LongStream.of(5, 15, 30, 60, 120, 240, 480, 720)
          .map(minutes -> Duration.ofMinutes(minutes).toMillis())
          .boxed()
          .toList();

  public Trace applyTo(Trace trace, Random random) {
    return new Trace(
        trace.jobs().stream().map(job -> job.estimatedAt(of(job, random))).toList(),
        trace.unusable());
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private @Nullable Long of(TraceJob job, Random random) {
    return switch (this) {
      case GIVEN -> job.estimate();
      case EXACT -> Long.valueOf(job.runTime());
      case PADDED ->
          Long.valueOf(roundedUp((long) (job.runTime() * random.nextDouble(1, MOST_PADDING))));
      case NONE -> null;
    };
  }

  private static long roundedUp(long time) {
    return ROUND_TIMES.stream()
        .filter(round -> round >= time)
        .findFirst()
        .orElse(Math.ceilDiv(time, DAY) * DAY);
  }
}
