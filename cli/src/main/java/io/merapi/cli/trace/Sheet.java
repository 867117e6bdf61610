package io.merapi.cli.trace;

import de.siegmar.fastcsv.reader.CsvRecord;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A table under a row of column names, whatever its separator and whatever stands above that. */
final class Sheet {
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
  private static final Pattern WITH_A_COMMA = Pattern.compile("\\s*[+-]?\\d*,\\d+\\s*");
  private static final int MOST_ROWS_ABOVE = 30;

  private final Source source;
  private final char separator;
  private final long headerLine;
  private final List<String> columns;

  private Sheet(Source source, char separator, CsvRecord header) {
    this.source = source;
    this.separator = separator;
    headerLine = header.getStartingLineNumber();
    columns = namesIn(header);
  }

  /** The table whose header is the first row with two of these names, or with the only one. */
  static Optional<Sheet> find(Source source, Set<String> known) {
    return SEPARATORS.stream()
        .flatMap(separator ->
            source
                .records(separator)
                .limit(MOST_ROWS_ABOVE)
                .filter(row ->
                    namesIn(row).stream().filter(known::contains).count()
                        >= Math.min(2, known.size()))
                .limit(1)
                .map(header -> new Sheet(source, separator, header)))
        .min(Comparator.comparingLong(sheet -> sheet.headerLine));
  }

  /** The one of these names that the table uses for a column, or else the first. */
  String column(List<String> names) {
    List<String> found = columns.stream().filter(names::contains).toList();
    if (found.size() > 1) {
      throw source.fault(
          headerLine,
          "the columns %s say the same; keep one".formatted(String.join(" and ", found)));
    }
    return found.isEmpty() ? names.getFirst() : found.getFirst();
  }

  boolean has(String column) {
    return columns.contains(column);
  }

  void require(String... needed) {
    for (String column : needed) {
      if (!has(column(List.of(column)))) {
        throw source.fault(headerLine, "there is no column " + column);
      }
    }
  }

  /** Without those that are blank, or that repeat the header. */
  List<Row> rows() {
    List<CsvRecord> records =
        source
            .records(separator)
            .filter(record -> record.getStartingLineNumber() > headerLine)
            .filter(
                record -> !record.getFields().stream().allMatch(field -> Row.tidy(field).isEmpty()))
            .filter(record -> !namesIn(record).equals(columns))
            .toList();
    boolean hasDecimalCommas =
        separator != ','
            && records.stream()
                .flatMap(record -> record.getFields().stream())
                .anyMatch(field -> WITH_A_COMMA.matcher(field).matches());
    return records.stream().map(record -> rowOf(record, hasDecimalCommas)).toList();
  }

  private Row rowOf(CsvRecord record, boolean hasDecimalCommas) {
    List<String> fields = record.getFields();
    long line = record.getStartingLineNumber();
    if (fields.stream().skip(columns.size()).anyMatch(field -> !field.isBlank())) {
      throw source.fault(
          line, "it has %d fields, and the header has %d".formatted(fields.size(), columns.size()));
    }
    return new Row(source, line, columns, fields, hasDecimalCommas);
  }

  private static List<String> namesIn(CsvRecord record) {
    return record.getFields().stream()
        .map(name -> Row.tidy(name).toLowerCase(Locale.ROOT).replace(' ', '_').replace('-', '_'))
        .toList();
  }
}
