package io.merapi.gpu.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/**
 * The host's file system, as seen from a pod.
 *
 * @param root where the host's {@code /} is mounted
 */
public record HostFiles(Path root) {
  private static final int MOST_LINKS = 40;

  /**
   * Where a path of the host is found here, if it exists. Links are followed as the host would: one
   * that starts with {@code /} stays under the root.
   */
  public Optional<Path> find(Path onHost) {
    Deque<Path> ahead = new ArrayDeque<>();
    onHost.forEach(ahead::add);
    Path reached = root;
    try {
      for (int links = 0; !ahead.isEmpty() && links < MOST_LINKS; ) {
        Path next = reached.resolve(ahead.pop().toString()).normalize();
        if (Files.isSymbolicLink(next)) {
          Path target = Files.readSymbolicLink(next);
          for (int name = target.getNameCount() - 1; name >= 0; name--) {
            ahead.push(target.getName(name));
          }
          reached = target.isAbsolute() ? root : reached;
          links++;
        } else if (next.startsWith(root)) {
          reached = next;
        }
      }
    } catch (IOException _) {
      return Optional.empty();
    }
    return ahead.isEmpty() && Files.exists(reached) ? Optional.of(reached) : Optional.empty();
  }

  /** The text of a file, if it can be read. */
  public Optional<String> read(Path onHost) {
    return find(onHost)
        .flatMap(file -> {
          try {
            return Optional.of(Files.readString(file));
          } catch (IOException _) {
            return Optional.empty();
          }
        });
  }
}
