package io.merapi.numa.kubelet;

import io.merapi.numa.machine.Folder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A running kubelet.
 *
 * @param identity differs for each start
 * @param arguments without the program's name
 */
public record KubeletProcess(String id, String identity, List<String> arguments) {
  // The start time, counted among the fields of /proc/PID/stat that follow the name.
  private static final int START_FIELD = 19;

  /** The host's own. One in a container, such as that of a user's test cluster, does not count. */
  public static Optional<KubeletProcess> find(Folder root) {
    return root.at("proc").names().stream()
        .filter(name -> name.chars().allMatch(Character::isDigit))
        .flatMap(id -> read(root, id).stream())
        .findFirst();
  }

  public boolean stillRuns(Folder root) {
    return read(root, id).equals(Optional.of(this));
  }

  /** Each value of a flag, whether it follows an equals sign or is the next argument. */
  List<String> values(String flag) {
    List<String> values = new ArrayList<>();
    for (int index = 0; index < arguments.size(); index++) {
      String[] parts = arguments.get(index).split("=", 2);
      if (parts[0].replace('_', '-').equals(flag)) {
        if (parts.length == 2) {
          values.add(parts[1]);
        } else if (index + 1 < arguments.size()) {
          values.add(arguments.get(index + 1));
        }
      }
    }
    return values;
  }

  Optional<String> value(String flag) {
    return values(flag).stream().reduce((_, later) -> later);
  }

  private static Optional<KubeletProcess> read(Folder root, String id) {
    String stat = file(root, id, "stat");
    String opening = id + " (kubelet) ";
    if (!stat.startsWith(opening)) {
      return Optional.empty();
    }
    List<String> fields = List.of(stat.substring(opening.length()).split(" "));
    List<String> words = List.of(file(root, id, "cmdline").split("\0"));
    // One that has ended has no command line.
    return fields.size() > START_FIELD && words.size() > 1 && isTheHosts(file(root, id, "status"))
        ? Optional.of(
            new KubeletProcess(id, fields.get(START_FIELD), words.subList(1, words.size())))
        : Optional.empty();
  }

  /**
   * Anyone can give a process the name. It must be root's, and have an ID in one namespace only.
   */
  private static boolean isTheHosts(String status) {
    return status.lines().anyMatch(line -> line.startsWith("Uid:\t0\t"))
        && status.lines().noneMatch(line -> line.matches("NSpid:\t\\d+\t.*"));
  }

  /** A process may end at any moment. */
  private static String file(Folder root, String id, String name) {
    return root.host().read(Path.of("/proc", id, name)).orElse("");
  }
}
