package io.merapi.gpu.host;

import java.nio.file.Path;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells which container a process of the host belongs to. */
public final class ContainerProcesses {
  // Every runtime and cgroup driver puts the container's ID in the name of its cgroup.
  private static final Pattern ID = Pattern.compile("\\b[0-9a-f]{64}\\b");

  private ContainerProcesses() {}

  /**
   * The IDs, as in a pod's status but without {@code RUNTIME://}. There are several where
   * containers are nested, or the node is one.
   */
  public static Set<String> containersOf(int pid, HostFiles host) {
    return host.read(Path.of("/proc/" + pid + "/cgroup")).stream()
        .flatMap(cgroups -> ID.matcher(cgroups).results())
        .map(MatchResult::group)
        .collect(Collectors.toSet());
  }
}
