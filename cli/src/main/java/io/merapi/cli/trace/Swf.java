package io.merapi.cli.trace;

import de.siegmar.fastcsv.reader.CsvRecord;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The Standard Workload Format. Each processor becomes a pod of one core. */
final class Swf {
  /** The first nine of its 18 fields. The rest are not used. */
  private static final List<String> FIELDS =
      List.of(
          "the job number",
          "the submit time",
          "the wait time",
          "the run time",
          "the allocated processors",
          "the CPU time",
          "the used memory",
          "the requested processors",
          "the requested time");

  private static final Need PROCESSOR = new Need(1_000, 0, 0, 0, List.of());
  private static final Pattern DATA = Pattern.compile("[\\s\"]*\\d+[\\s\",;|]+-?\\d.*");
  private static final Pattern COMMENT_OR_BLANK =
      Pattern.compile("[\\s\"]*([;#].*|[\\s\",|]*)", Pattern.DOTALL);
  private static final int MOST_TITLES = 5;
  private static final long SECOND = 1_000;

  private Swf() {}

  static boolean seemsToBe(Source source) {
    return contentOf(source)
        .limit(MOST_TITLES + 1)
        .anyMatch(line -> isData(line) && fieldsOf(line).size() >= FIELDS.size());
  }

  static Trace read(Source source) {
    Harvest harvest = new Harvest();
    List<CsvRecord> lines = contentOf(source).toList();
    int titles = (int) lines.stream().limit(MOST_TITLES).takeWhile(Swf::isTitle).count();
    int width =
        titles == lines.size() ? 0 : Math.max(FIELDS.size(), fieldsOf(lines.get(titles)).size());
    boolean hasDecimalCommas =
        lines.stream()
            .skip(titles)
            .flatMap(line -> fieldsOf(line).stream())
            .anyMatch(field -> field.contains(","));
    for (CsvRecord line : lines.subList(titles, lines.size())) {
      Row row =
          new Row(source, line.getStartingLineNumber(), FIELDS, fieldsOf(line), hasDecimalCommas);
      if (row.fields().size() != width) {
        throw row.fault(
            "it has %d fields, where %d are expected".formatted(row.fields().size(), width));
      }
      take(row, harvest);
    }
    return harvest.finish(source);
  }

  private static void take(Row row, Harvest harvest) {
    Optional<Long> submittedAt = row.known("the submit time", SECOND, Limits.TIME);
    Optional<Long> runTime = row.known("the run time", SECOND, Limits.TIME);
    Optional<Long> estimate =
        row.known("the requested time", SECOND, Limits.TIME).filter(time -> time > 0);
    Optional<Long> processors =
        Stream.of("the requested processors", "the allocated processors")
            .flatMap(field -> row.known(field, 1, Limits.PODS_IN_A_JOB).stream())
            .filter(count -> count > 0)
            .findFirst();
    if (submittedAt.isEmpty()) {
      harvest.leaveOut("with no submit time");
    } else if (runTime.isEmpty()) {
      harvest.leaveOut("with no run time");
    } else if (processors.isEmpty()) {
      harvest.leaveOut("with no number of processors");
    } else {
      harvest.add(
          new TraceJob(
              "job-" + row.text("the job number"),
              "",
              0,
              processors.get().intValue(),
              PROCESSOR,
              submittedAt.get(),
              runTime.get(),
              estimate.orElse(null)));
    }
  }

  private static Stream<CsvRecord> contentOf(Source source) {
    return source
        .lines()
        .filter(line -> !COMMENT_OR_BLANK.matcher(Row.tidy(line.getField(0))).matches());
  }

  private static boolean isData(CsvRecord line) {
    return DATA.matcher(Row.tidy(line.getField(0))).matches();
  }

  /** A first job with a slip in it must not pass for one. */
  private static boolean isTitle(CsvRecord line) {
    return fieldsOf(line).stream().filter(field -> field.matches("-?\\d+")).count()
        < FIELDS.size() / 2;
  }

  private static List<String> fieldsOf(CsvRecord line) {
    String text = Row.tidy(line.getField(0)).replace("\"", "");
    for (String separator : List.of(";", "\\|", "(?<!,)\\s+(?![\\s,])", ",")) {
      List<String> fields =
          Pattern.compile(separator).splitAsStream(text).map(String::strip).toList();
      if (fields.size() >= FIELDS.size()) {
        return fields;
      }
    }
    return List.of(text.split("[\\s,;]+"));
  }
}
