package io.merapi.gpu.host;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Writes files that others read at any moment. A file is replaced, never changed, so whoever has
 * the old one open, mapped or mounted keeps it.
 */
public final class WholeFiles {
  private static final String UNFINISHED = ".tmp";

  private WholeFiles() {}

  public static void write(Path file, String text) {
    write(file, text.getBytes(StandardCharsets.UTF_8));
  }

  /** Leaves a file alone that already has these contents. Anyone may read the result. */
  public static void write(Path file, byte[] contents) {
    // In the same folder: a container runtime notices a new CDI spec only by a rename within it.
    Path unfinished = file.resolveSibling(file.getFileName() + UNFINISHED);
    try {
      if (Files.isRegularFile(file) && Arrays.equals(Files.readAllBytes(file), contents)) {
        return;
      }
      Files.createDirectories(file.toAbsolutePath().getParent());
      Files.write(unfinished, contents);
      Files.setPosixFilePermissions(unfinished, PosixFilePermissions.fromString("rw-r--r--"));
      Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException failure) {
      throw new UncheckedIOException("cannot write " + file + ": " + failure, failure);
    }
  }

  /** Makes a folder, with permissions such as {@code rwxr-xr-x}, whatever the umask. */
  public static void makeFolder(Path folder, String permissions) {
    try {
      Files.setPosixFilePermissions(
          Files.createDirectories(folder), PosixFilePermissions.fromString(permissions));
    } catch (IOException failure) {
      throw new UncheckedIOException("cannot make " + folder + ": " + failure, failure);
    }
  }

  public static void rename(Path file, Path to) {
    try {
      Files.move(file, to, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException failure) {
      throw new UncheckedIOException("cannot rename " + file + ": " + failure, failure);
    }
  }

  public static void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException failure) {
      throw new UncheckedIOException("cannot delete " + file + ": " + failure, failure);
    }
  }

  /** The entries of a folder, by name. A folder that does not exist has none. */
  public static List<Path> list(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    } catch (NoSuchFileException _) {
      return List.of();
    } catch (IOException failure) {
      throw new UncheckedIOException("cannot list " + folder + ": " + failure, failure);
    }
  }
}
