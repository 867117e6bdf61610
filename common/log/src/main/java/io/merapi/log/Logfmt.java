package io.merapi.log;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** One event as one line. Messages quote what users wrote, so nothing in one can start another. */
final class Logfmt {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private Logfmt() {}

  static String line(
      Instant time, Level level, String logger, String message, @Nullable Throwable failure) {
    StringBuilder line = new StringBuilder("time=").append(TIME.format(time));
    line.append(" level=").append(level);
    line.append(" logger=").append(logger.substring(logger.lastIndexOf('.') + 1));
    appendQuoted(line.append(" msg="), message);
    if (failure != null) {
      StringWriter trace = new StringWriter();
      failure.printStackTrace(new PrintWriter(trace));
      appendQuoted(line.append(" error="), trace.toString().stripTrailing());
    }
    return line.toString();
  }

  private static void appendQuoted(StringBuilder line, String text) {
    line.append('"');
    for (int index = 0; index < text.length(); index++) {
      char each = text.charAt(index);
      switch (each) {
        case '"', '\\' -> line.append('\\').append(each);
        case '\n' -> line.append("\\n");
        case '\t' -> line.append("\\t");
        default -> {
          if (Character.isISOControl(each)) {
            line.append("\\u").append(HexFormat.of().toHexDigits(each));
          } else {
            line.append(each);
          }
        }
      }
    }
    line.append('"');
  }
}
