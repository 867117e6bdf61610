package io.merapi.cli.report;

import io.merapi.cli.simulation.Fate;
import io.merapi.cli.simulation.Outcome;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The drawings of a report, as SVG. */
final class Charts {
  private static final int LEFT = 50;
  private static final int WIDTH = 880;
  private static final int HEIGHT = 240;
  private static final int MARGIN = 30;
  private static final int TOP = 10;
  private static final int SPANS = 220;
  private static final int TICKS = 4;
  private static final int TALLEST_ROW = 16;
  private static final int TALLEST_TIMELINE = 600;

  private Charts() {}

  /** Such as 45 s, 12 min, 3.5 h or 20.1 d. */
  static String duration(double milliseconds) {
    double seconds = milliseconds / 1_000;
    if (seconds < 120) {
      return String.format(Locale.ROOT, "%.0f s", seconds);
    } else if (seconds < 7_200) {
      return String.format(Locale.ROOT, "%.0f min", seconds / 60);
    }
    return seconds < 172_800
        ? String.format(Locale.ROOT, "%.1f h", seconds / 3_600)
        : String.format(Locale.ROOT, "%.1f d", seconds / 86_400);
  }

  static Markup allocation(
      List<Result> results,
      ToDoubleFunction<Outcome.Level> value,
      double end,
      DoubleFunction<String> label) {
    Markup grid =
        Markup.join(
            IntStream.rangeClosed(0, TICKS)
                .mapToObj(tick ->
                    Markup.of(
                        "<path class=grid d='M%d %d h%d'/><text x=%d y=%d text-anchor=end>%d%%</text>",
                        LEFT,
                        heightOf(tick),
                        WIDTH,
                        LEFT - 6,
                        heightOf(tick) + 4,
                        100 * tick / TICKS)));
    Markup lines =
        Markup.join(
            IntStream.range(0, results.size())
                .mapToObj(index ->
                    Markup.of(
                        "<polyline class=series-%d points='%s'/>",
                        index % 4,
                        pointsOf(
                            Curve.meansOf(
                                results.get(index).outcome().levels(), value, end, SPANS)))));
    return frame("Allocation", HEIGHT, end, label, Markup.join(Stream.of(grid, lines)));
  }

  /** One row for each job: its wait, and then its run. */
  static Markup timeline(List<Fate> fates, double end) {
    double row = Math.min(TALLEST_ROW, (double) TALLEST_TIMELINE / Math.max(1, fates.size()));
    Markup bars =
        Markup.join(
            IntStream.range(0, fates.size())
                .mapToObj(index -> barsOf(fates.get(index), TOP + index * row, row, end)));
    return frame(
        "Timeline of jobs", (int) Math.ceil(row * fates.size()), end, Charts::duration, bars);
  }

  private static Markup barsOf(Fate fate, double top, double row, double end) {
    double started = Optional.ofNullable(fate.startedAt()).map(Long::doubleValue).orElse(end);
    double ended = Optional.ofNullable(fate.endedAt()).map(Long::doubleValue).orElse(end);
    String story =
        fate.startedAt() == null
            ? "never started"
            : "waited " + duration(started - fate.submittedAt());
    return Markup.of(
        "<g><title>%s, queue %s, %d pods, %.1f GPUs: %s</title>%s%s</g>",
        fate.name(),
        fate.queue(),
        fate.pods(),
        fate.gpus(),
        story,
        bar("waiting", (double) fate.submittedAt(), started, top, row, end),
        fate.startedAt() == null ? Markup.NONE : bar("running", started, ended, top, row, end));
  }

  private static Markup bar(
      String style, double from, double to, double top, double row, double end) {
    double left = Math.max(0, from) / end * WIDTH;
    double width = Math.max(0, to) / end * WIDTH - left;
    return Markup.of(
        "<rect class=%s x=%.1f y=%.1f width=%.1f height=%.1f />",
        style, LEFT + left, top, Math.max(1, width), 0.8 * row);
  }

  private static Markup frame(
      String title, int height, double end, DoubleFunction<String> label, Markup content) {
    Markup ticks =
        Markup.join(
            IntStream.rangeClosed(0, TICKS)
                .mapToObj(tick ->
                    Markup.of(
                        "<text x=%d y=%d text-anchor=middle>%s</text>",
                        LEFT + WIDTH * tick / TICKS,
                        TOP + height + 20,
                        label.apply(end * tick / TICKS))));
    return Markup.of(
        "<svg role=img aria-label='%s' viewBox='0 0 %d %d'>%s%s</svg>",
        title, LEFT + WIDTH + MARGIN, TOP + height + MARGIN, content, ticks);
  }

  private static int heightOf(int tick) {
    return TOP + HEIGHT - HEIGHT * tick / TICKS;
  }

  private static String pointsOf(double[] percents) {
    return IntStream.range(0, percents.length)
        .mapToObj(span ->
            String.format(
                Locale.ROOT,
                "%.1f,%.1f",
                LEFT + WIDTH * (span + 0.5) / percents.length,
                TOP + HEIGHT * (1 - Math.min(100, percents[span]) / 100)))
        .collect(Collectors.joining(" "));
  }
}
