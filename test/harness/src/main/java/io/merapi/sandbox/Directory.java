package io.merapi.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A sandbox's directory, which may hold the user's files too. The hidden folder in it is ours. Of
 * the files beside that folder, only those that carry {@link #MARK} are ever replaced.
 */
final class Directory {
  static final String MARK = "merapi-sandbox";
  private static final int MARK_WITHIN_BYTES = 64 * 1024;

  private final Path path;

  /** Links are resolved, since processes are recognised by the path in their arguments. */
  Directory(Path path) throws IOException {
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw new SandboxException(path + " is not a directory");
    }
    this.path = path.toFile().getCanonicalFile().toPath();
  }

  Path kubeconfig() {
    return path.resolve("kubeconfig");
  }

  Path endpoints() {
    return path.resolve("endpoints");
  }

  Path log(Component component) {
    return path.resolve("logs").resolve(component + ".log");
  }

  /** Keys, configuration and etcd's data: all that lives and dies with the cluster. */
  Path state() {
    return hidden().resolve("state");
  }

  Path state(String name) {
    return state().resolve(name);
  }

  /** The state of the simulated cards. */
  Path gpus() {
    return state("gpus");
  }

  /** Waits until no other command works on this sandbox. Closing the result lets the next in. */
  FileChannel lock() throws IOException {
    Files.createDirectories(hidden());
    Files.setPosixFilePermissions(hidden(), PosixFilePermissions.fromString("rwx------"));
    FileChannel channel = FileChannel.open(hidden().resolve("lock"), CREATE, WRITE);
    channel.lock();
    return channel;
  }

  /** Removes what an earlier sandbox left, and makes room for a new one. */
  void reset() throws IOException {
    List<Path> files = new ArrayList<>(List.of(kubeconfig(), endpoints()));
    Stream.of(Component.values()).map(this::log).forEach(files::add);
    for (Path file : files) {
      if (Files.exists(file, NOFOLLOW_LINKS) && !isOurs(file)) {
        throw new SandboxException(
            file + " was not made by a sandbox; move it or use another --dir");
      }
    }
    for (Path file : files) {
      Files.deleteIfExists(file);
    }
    deleteState();
    Files.createDirectories(state());
    Files.createDirectories(path.resolve("logs"));
  }

  void deleteState() throws IOException {
    if (Files.exists(state())) {
      try (Stream<Path> tree = Files.walk(state())) {
        for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  @Override
  public String toString() {
    return path.toString();
  }

  private Path hidden() {
    return path.resolve("." + MARK);
  }

  private static boolean isOurs(Path file) throws IOException {
    if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
      return false;
    }
    try (InputStream content = Files.newInputStream(file)) {
      return new String(content.readNBytes(MARK_WITHIN_BYTES), UTF_8).contains(MARK);
    }
  }
}
