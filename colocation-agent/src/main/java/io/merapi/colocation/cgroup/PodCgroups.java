package io.merapi.colocation.cgroup;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The kubelet's cgroups at one moment.
 *
 * @param root that of all pods, which is only read
 * @param byUid that of each pod
 */
public record PodCgroups(Cgroup root, Map<String, Cgroup> byUid) {
  /** Of the drivers cgroupfs and systemd, which writes a uid's dashes as underscores. */
  private static final Pattern POD = Pattern.compile("pod([0-9a-f-]+)|.*-pod([0-9a-f_]+)\\.slice");

  /** A kubelet's {@code cgroupRoot} puts them deeper. */
  private static final int DEEPEST_ROOT = 4;

  /** Empty if there are none below {@code start}, a path within the hierarchies at the mount. */
  public static Optional<PodCgroups> find(Path mount, String start) {
    boolean isVersion2 = Files.exists(mount.resolve("cgroup.controllers"));
    Path top = Path.of("/").relativize(Path.of("/", start).normalize());
    List<Cgroup> level = List.of(new Cgroup(mount, isVersion2, top));
    for (int depth = 0; depth <= DEEPEST_ROOT; depth++) {
      // A change of driver leaves an empty one behind.
      Optional<PodCgroups> found =
          level.stream()
              .filter(
                  each -> each.name().equals("kubepods") || each.name().endsWith("kubepods.slice"))
              .map(PodCgroups::under)
              .max(Comparator.comparingInt(each -> each.byUid.size()));
      if (found.isPresent()) {
        return found;
      }
      level = level.stream().flatMap(each -> each.children().stream()).toList();
    }
    return Optional.empty();
  }

  /**
   * Guaranteed pods are right below the root, and the others below the cgroups of their classes.
   */
  public static PodCgroups under(Cgroup root) {
    Map<String, Cgroup> byUid = new HashMap<>();
    for (Cgroup child : root.children()) {
      for (Cgroup each : POD.matcher(child.name()).matches() ? List.of(child) : child.children()) {
        Matcher name = POD.matcher(each.name());
        if (name.matches()) {
          byUid.put(name.group(1) != null ? name.group(1) : name.group(2).replace('_', '-'), each);
        }
      }
    }
    return new PodCgroups(root, byUid);
  }

  /** Takes an ID as a pod's status has it. CRI-O's monitor has a cgroup of the same ID. */
  public static Optional<Cgroup> containerAmong(List<Cgroup> children, String containerId) {
    String id = containerId.replaceFirst("^[^:]*://", "");
    return children.stream()
        .filter(child -> !child.name().contains("conmon"))
        .filter(
            child -> child.name().replaceFirst("\\.scope$", "").replaceFirst(".*-", "").equals(id))
        .findFirst();
  }
}
