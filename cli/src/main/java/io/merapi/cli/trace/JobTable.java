package io.merapi.cli.trace;

import io.merapi.api.Durations;
import io.merapi.api.Quantities;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Merapi's own table of jobs. It takes the names that published GPU traces use, too. */
final class JobTable {
  private static final List<String> NAME = List.of("name", "job_id", "job");
  private static final List<String> SUBMIT = List.of("submit", "submit_time");
  private static final List<String> DURATION = List.of("duration", "run_time");
  private static final List<String> GPUS = List.of("gpus", "num_gpu", "gpu_num");

  static final Set<String> COLUMNS =
      Stream.of(
              NAME,
              SUBMIT,
              DURATION,
              GPUS,
              List.of("pods", "cpu", "memory", "estimate", "queue", "priority"))
          .flatMap(List::stream)
          .collect(Collectors.toSet());

  private static final Pattern WITH_UNITS = Pattern.compile("[\\d.]+[hms].*");
  private static final int MEBIBYTE_BITS = 20;

  private final Sheet sheet;
  private final Traces.Options options;
  private final String submit;
  private final String duration;
  private final String gpus;

  JobTable(Sheet sheet, Traces.Options options) {
    this.sheet = sheet;
    this.options = options;
    submit = sheet.column(SUBMIT);
    duration = sheet.column(DURATION);
    gpus = sheet.column(GPUS);
    sheet.require(submit, duration);
  }

  Trace read(Source source) {
    if (Stream.of(gpus, "cpu", "memory").noneMatch(sheet::has)) {
      throw source.fault("it has none of the columns gpus, cpu and memory");
    }
    Harvest harvest = new Harvest();
    String name = sheet.column(NAME);
    for (Row row : sheet.rows()) {
      Long submittedAt = time(row, submit);
      Long runTime = time(row, duration);
      if (submittedAt == null || runTime == null) {
        harvest.leaveOut("with no " + (submittedAt == null ? submit : duration));
      } else if (Stream.of(gpus, "pods").anyMatch(row::isUnknown)) {
        harvest.leaveOut("of unknown size");
      } else {
        harvest.add(jobOf(row, row.text(name), submittedAt, runTime));
      }
    }
    return harvest.finish(source);
  }

  private TraceJob jobOf(Row row, String name, long submittedAt, long runTime) {
    long milli =
        row.known(gpus, Need.WHOLE_GPU, (long) Need.WHOLE_GPU * Limits.PODS_IN_A_JOB).orElse(0L);
    if (milli > Need.WHOLE_GPU && milli % Need.WHOLE_GPU != 0) {
      throw row.fault(gpus, "is neither a whole number nor a part of one GPU");
    }
    int cards = (int) Math.ceilDiv(milli, Need.WHOLE_GPU);
    boolean isCounted = row.number("pods").isPresent();
    int parts = isCounted ? 1 : partsOf(cards);
    int pods = isCounted ? (int) row.count("pods", Limits.PODS_IN_A_JOB) : parts;
    if (pods == 0) {
      throw row.fault("pods", "must be at least 1");
    }
    Need need =
        new Need(
            Math.ceilDiv(amount(row, "cpu"), parts),
            Math.ceilDiv(amount(row, "memory"), (long) parts << MEBIBYTE_BITS),
            cards / parts,
            (int) Math.min(milli, Need.WHOLE_GPU),
            List.of());
    return new TraceJob(
        name.isEmpty() ? "line-" + row.line() : name,
        Normalizer.normalize(row.text("queue"), Normalizer.Form.NFKC).toLowerCase(Locale.ROOT),
        priorityOf(row),
        pods,
        need,
        submittedAt,
        runTime,
        time(row, "estimate"));
  }

  /** The fewest like pods that each fit a node. */
  private int partsOf(int cards) {
    int parts = 1;
    while (options.gpusOnANode() > 0
        && (cards % parts != 0 || cards / parts > options.gpusOnANode())) {
      parts++;
    }
    return parts;
  }

  private static int priorityOf(Row row) {
    try {
      return row.number("priority").map(BigDecimal::intValueExact).orElse(0);
    } catch (ArithmeticException _) {
      throw row.fault("priority", "is not a whole number of 32 bits");
    }
  }

  private static long amount(Row row, String column) {
    String text = row.text(column);
    boolean hasUnit = text.matches("[\\d.]+[A-Za-z]+");
    try {
      String quantity =
          hasUnit ? text : row.number(column).map(BigDecimal::toPlainString).orElse("0");
      return Math.clamp(Quantities.amount(column, quantity), 0, Limits.AMOUNT << MEBIBYTE_BITS);
    } catch (IllegalArgumentException _) {
      throw row.fault(column, "is not a quantity such as 4, 500m or 16Gi");
    }
  }

  private @Nullable Long time(Row row, String column) {
    String text = row.text(column).toLowerCase(Locale.ROOT);
    if (!WITH_UNITS.matcher(text).matches()) {
      return row.known(column, options.timeUnit().toMillis(), Limits.TIME).orElse(null);
    }
    try {
      return Math.min(Durations.parse(text).toMillis(), Limits.TIME);
    } catch (IllegalArgumentException _) {
      throw row.fault(column, "is not a number, or a duration such as 90s or 1h30m");
    }
  }
}
