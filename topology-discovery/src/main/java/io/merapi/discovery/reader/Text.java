package io.merapi.discovery.reader;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Text as terminals and editors save it. */
final class Text {
  private static final Pattern TERMINAL_CODES =
      Pattern.compile("^.*\\x08|\\e\\[[0-9;?]*[A-Za-z]|\\e][^\\a\\e]*\\a");

  private Text() {}

  /** Reads UTF-8, or the UTF-16 that a byte-order mark announces, as PowerShell writes it. */
  static BufferedReader open(InputStream bytes) throws IOException {
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    return new BufferedReader(
        new InputStreamReader(
            marked,
            Charset.forName(Objects.requireNonNullElse(marked.getBOMCharsetName(), "UTF-8"))));
  }

  /**
   * A line without colours, without the prompt that a pager has rubbed out, and without the space
   * around it.
   */
  static String plain(String line) {
    String colourless =
        line.indexOf('\033') < 0 && line.indexOf('\b') < 0
            ? line
            : TERMINAL_CODES.matcher(line).replaceAll("");
    return colourless.replace('\u00a0', ' ').strip();
  }
}
