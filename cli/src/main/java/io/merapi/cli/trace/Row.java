package io.merapi.cli.trace;

import io.merapi.cli.terminal.Failure;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** One line of a table. Whatever is wrong with a field is reported with the file and the line. */
record Row(
    Source source, long line, List<String> columns, List<String> fields, boolean hasDecimalCommas) {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d{1,30}\\.?\\d{0,30}|\\.\\d{1,30})([eE][+-]?\\d{1,2})?");

  /** Either one thousand and something, or one and a fraction. */
  private static final Pattern AMBIGUOUS = Pattern.compile("[+-]?[1-9]\\d{0,2},\\d{3}");

  private static final Set<String> BLANKS = Set.of("", "na", "n/a", "nan", "null", "none");
  private static final int LONGEST_QUOTE = 40;

  /** Without the spaces around it, no-break ones too. */
  static String tidy(String field) {
    return field.replace('\u00A0', ' ').strip();
  }

  /** Empty if the column or the field is absent. */
  String text(String column) {
    int position = columns.indexOf(column);
    return position < 0 || position >= fields.size() ? "" : tidy(fields.get(position));
  }

  Optional<BigDecimal> number(String column) {
    String text = text(column);
    if (BLANKS.contains(text.toLowerCase(Locale.ROOT))) {
      return Optional.empty();
    }
    if (AMBIGUOUS.matcher(hasDecimalCommas ? text.replace('.', ',') : text).matches()) {
      throw fault(
          column,
          "could be read in two ways; write the file with no thousands separator, and with decimal points");
    }
    String plain = hasDecimalCommas ? text.replace(',', '.') : text;
    if (!NUMBER.matcher(plain).matches()) {
      throw fault(column, "is not a number");
    }
    return Optional.of(new BigDecimal(plain));
  }

  /** Whether it is negative, says that it is not known, or is cut off. A blank says nothing. */
  boolean isUnknown(String column) {
    return columns.indexOf(column) >= fields.size()
        || (!text(column).isEmpty()
            && number(column).map(number -> number.signum() < 0).orElse(true));
  }

  /** The number times the scale, rounded. Empty if it is blank or negative, which means unknown. */
  Optional<Long> known(String column, long scale, long most) {
    return number(column)
        .filter(number -> number.signum() >= 0)
        .map(number -> {
          BigDecimal scaled = number.multiply(BigDecimal.valueOf(scale));
          if (scaled.compareTo(BigDecimal.valueOf(most)) > 0) {
            throw fault(column, "is more than " + most / scale);
          }
          return scaled.setScale(0, RoundingMode.HALF_UP).longValueExact();
        });
  }

  /** A whole number that must be there. */
  long count(String column, long most) {
    BigDecimal number = number(column).orElseThrow(() -> fault(column + " is blank"));
    if (number.signum() < 0 || number.stripTrailingZeros().scale() > 0) {
      throw fault(column, "is not a whole number from 0 up");
    }
    return known(column, 1, most).orElseThrow();
  }

  Failure fault(String column, String complaint) {
    String text = text(column);
    String shown = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    return fault("%s \"%s\" %s".formatted(column, shown, complaint));
  }

  Failure fault(String cause) {
    return source.fault(line, cause);
  }
}
