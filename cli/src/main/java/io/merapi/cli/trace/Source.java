package io.merapi.cli.trace;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** A file's bytes, unpacked if it was gzipped. */
public final class Source {
  private static final char NO_SEPARATOR = '\u0001';
  private static final char NO_QUOTE = '\u0002';

  private final Path path;
  private final byte[] bytes;

  private Source(Path path, byte[] bytes) {
    this.path = path;
    this.bytes = bytes;
  }

  public static Source of(Path path) {
    try {
      byte[] bytes = Files.readAllBytes(path);
      boolean isPacked = bytes.length > 1 && bytes[0] == (byte) 0x1f && bytes[1] == (byte) 0x8b;
      return new Source(
          path,
          isPacked ? new GZIPInputStream(new ByteArrayInputStream(bytes)).readAllBytes() : bytes);
    } catch (IOException failure) {
      throw new Failure(Exit.BAD_INPUT, "cannot read " + path, failure);
    }
  }

  /** The same, where {@code -} stands for the stream. */
  public static Source of(Path path, InputStream standardInput) {
    try {
      return path.toString().equals("-")
          ? new Source(Path.of("the standard input"), standardInput.readAllBytes())
          : of(path);
    } catch (IOException failure) {
      throw new Failure(Exit.BAD_INPUT, "cannot read the standard input", failure);
    }
  }

  public Path path() {
    return path;
  }

  public byte[] bytes() {
    return bytes;
  }

  Stream<CsvRecord> records(char separator) {
    return read(CsvReader.builder().fieldSeparator(separator));
  }

  /** Each has the whole line as its one field. */
  Stream<CsvRecord> lines() {
    return read(CsvReader.builder().fieldSeparator(NO_SEPARATOR).quoteCharacter(NO_QUOTE));
  }

  public Failure fault(String cause) {
    return new Failure(Exit.BAD_INPUT, path + ": " + cause);
  }

  Failure fault(long line, String cause) {
    return new Failure(Exit.BAD_INPUT, "%s, line %d: %s".formatted(path, line, cause));
  }

  private Stream<CsvRecord> read(CsvReader.CsvReaderBuilder builder) {
    return builder
        .detectBomHeader(true)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .allowExtraCharsAfterClosingQuote(true)
        .ofCsvRecord(new ByteArrayInputStream(bytes))
        .stream();
  }
}
