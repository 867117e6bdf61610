package io.merapi.numa.machine;

import io.merapi.api.numa.IdSet;
import io.merapi.gpu.host.HostFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A folder of the host, or of a snapshot of one. No link leads out of that. */
public record Folder(HostFiles host, Path path) {
  public static Folder root(Path mountPoint) {
    return new Folder(new HostFiles(mountPoint.toAbsolutePath().normalize()), Path.of("/"));
  }

  public Folder at(String relativeOrAbsolute) {
    return new Folder(host, path.resolve(relativeOrAbsolute));
  }

  public boolean has(String name) {
    return host.find(path.resolve(name)).isPresent();
  }

  /** Whether it exists, and is no plain file. */
  public boolean isFolder() {
    return host.find(path).filter(Files::isDirectory).isPresent();
  }

  /** What it holds, sorted. One that does not exist holds nothing. */
  public List<String> names() {
    Optional<Path> found = host.find(path).filter(Files::isDirectory);
    if (found.isEmpty()) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(found.get())) {
      return entries.map(entry -> String.valueOf(entry.getFileName())).sorted().toList();
    } catch (IOException | UncheckedIOException failure) {
      throw new UnreadableException("cannot list " + this + ": " + failure);
    }
  }

  /** The numbers in names such as {@code cpu12}. */
  public IdSet numbered(String prefix) {
    return IdSet.of(
        names().stream()
            .filter(name -> name.matches(prefix + "\\d{1,4}"))
            .mapToInt(name -> Integer.parseInt(name.substring(prefix.length()))));
  }

  /**
   * What a file says, if it exists.
   *
   * @param parser throws an IllegalArgumentException for bad text
   * @throws UnreadableException if it cannot be read or parsed
   */
  public <T> Optional<T> read(String name, Function<String, T> parser) {
    return host.find(path.resolve(name)).map(file -> parse(file, parser));
  }

  /** As {@link #read}, for any file. */
  public static <T> T parse(Path file, Function<String, T> parser) {
    try {
      // Some kernels end a list with a zero byte.
      return parser.apply(new String(Files.readAllBytes(file), StandardCharsets.UTF_8).trim());
    } catch (NoSuchFileException _) {
      throw new UnreadableException(file + " does not exist");
    } catch (IOException failure) {
      throw new UnreadableException("cannot read " + file + ": " + failure);
    } catch (NumberFormatException failure) {
      throw new UnreadableException(file + ": a number is bad. " + failure.getMessage());
    } catch (IllegalArgumentException failure) {
      throw new UnreadableException(file + ": " + failure.getMessage());
    }
  }

  @Override
  public String toString() {
    return Path.of(host.root().toString(), path.toString()).toString();
  }
}
