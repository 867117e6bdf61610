package io.merapi.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/**
 * A parser to fuzz. Any failure but one of its refusals is a finding.
 *
 * @param samples good inputs to start from
 */
public record Target(
    String name, Parser<byte[]> parser, List<Class<?>> refusals, List<String> samples) {
  /** It may also assert things about what it has read. */
  public interface Parser<T> {
    void read(T input) throws Exception;
  }

  public static Target ofBytes(String name, Parser<byte[]> parser, String... samples) {
    return new Target(name, parser, List.of(), List.of(samples));
  }

  public static Target ofText(String name, Parser<String> parser, String... samples) {
    return ofBytes(name, bytes -> parser.read(new String(bytes, UTF_8)), samples);
  }

  /** The parser gets a folder, in which the input lies under the given path. */
  public static Target ofFile(String name, String path, Parser<Path> parser, String... samples) {
    return ofBytes(name, bytes -> readAsFile(bytes, path, parser), samples);
  }

  /** For a format that we also write: what was read must be written so that it reads the same. */
  public static <T> Target ofFormat(
      String name, Function<String, T> parse, Function<T, String> format, String... samples) {
    return ofText(name, text -> checkRoundTrip(parse.apply(text), parse, format), samples)
        .refusingWith(IllegalArgumentException.class);
  }

  public Target refusingWith(Class<?>... failures) {
    return new Target(name, parser, List.of(failures), samples);
  }

  void run(byte[] input) throws Exception {
    try {
      parser.read(input);
    } catch (Exception failure) {
      if (refusals.stream().noneMatch(refusal -> refusal.isInstance(failure))) {
        throw failure;
      }
    }
  }

  private static void readAsFile(byte[] bytes, String path, Parser<Path> parser) throws Exception {
    Path folder = Path.of(System.getProperty("java.io.tmpdir"), "" + ProcessHandle.current().pid());
    Path file = folder.resolve(path);
    Files.createDirectories(file.getParent());
    Files.write(file, bytes);
    try {
      parser.read(folder);
    } finally {
      Files.delete(file);
    }
  }

  private static <T> void checkRoundTrip(
      T value, Function<String, T> parse, Function<T, String> format) {
    String written = format.apply(value);
    try {
      if (!value.equals(parse.apply(written))) {
        throw new AssertionError(
            "%s is written as %s, which reads otherwise".formatted(value, written));
      }
    } catch (IllegalArgumentException refusal) {
      throw new AssertionError("our own text is refused: " + written, refusal);
    }
  }
}
