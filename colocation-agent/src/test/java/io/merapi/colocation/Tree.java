package io.merapi.colocation;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plain files, laid out as a kubelet's cgroups are. Unlike a kernel, they refuse no value. */
record Tree(Path mount, Layout layout) {
  /** The versions and the drivers. */
  enum Layout {
    V1_CGROUPFS,
    V1_SYSTEMD,
    V2_CGROUPFS,
    V2_SYSTEMD;

    boolean isVersion2() {
      return this == V2_CGROUPFS || this == V2_SYSTEMD;
    }

    boolean isSystemd() {
      return this == V1_SYSTEMD || this == V2_SYSTEMD;
    }
  }

  private static final Map<String, String> VERSION_1 =
      Map.of(
          "cpu.cfs_quota_us",
          "-1",
          "cpu.cfs_period_us",
          "100000",
          "cpu.cfs_burst_us",
          "0",
          "cpu.shares",
          "102",
          "cpu.idle",
          "0",
          "cpuacct.usage",
          "0",
          "memory.limit_in_bytes",
          "9223372036854771712",
          "memory.soft_limit_in_bytes",
          "9223372036854771712");
  private static final Map<String, String> VERSION_2 =
      Map.of(
          "cpu.max",
          "max 100000",
          "cpu.max.burst",
          "0",
          "cpu.weight",
          "4",
          "cpu.idle",
          "0",
          "cpu.stat",
          "usage_usec 0",
          "memory.max",
          "max",
          "memory.high",
          "max",
          "memory.low",
          "0",
          "memory.min",
          "0");

  Tree {
    if (layout.isVersion2()) {
      writeFile(mount.resolve("cgroup.controllers"), "cpu memory");
    }
  }

  String root() {
    return layout.isSystemd() ? "kubelet.slice/kubelet-kubepods.slice" : "kubepods";
  }

  String ofClass(String qosClass) {
    String name = qosClass.toLowerCase(Locale.ROOT);
    if (name.equals("guaranteed")) {
      return root();
    }
    return root() + "/" + (layout.isSystemd() ? "kubelet-kubepods-" + name + ".slice" : name);
  }

  String ofPod(String qosClass, String uid) {
    String parent = ofClass(qosClass);
    return layout.isSystemd()
        ? "%s/%s-pod%s.slice"
            .formatted(parent, parent.replaceAll(".*/|\\.slice", ""), uid.replace('-', '_'))
        : parent + "/pod" + uid;
  }

  String ofContainer(String pod, String id) {
    return pod + "/" + (layout.isSystemd() ? "cri-containerd-" + id + ".scope" : id);
  }

  void create(String cgroup) {
    (layout.isVersion2() ? VERSION_2 : VERSION_1)
        .forEach((file, value) -> write(cgroup, file, value));
  }

  /** The first name is that of version 1. */
  String either(String first, String second) {
    return layout.isVersion2() ? second : first;
  }

  String read(String cgroup, String file) {
    return contentsOf(fileOf(cgroup, file));
  }

  /** In microseconds of each 100 ms, or -1. */
  long quotaOf(String cgroup) {
    return Long.parseLong(
        read(cgroup, either("cpu.cfs_quota_us", "cpu.max"))
            .replace("max", "-1")
            .replace(" 100000", ""));
  }

  void write(String cgroup, String file, Object value) {
    writeFile(fileOf(cgroup, file), value.toString());
  }

  void setUse(String cgroup, long cpuMicroseconds, long bytes) {
    write(
        cgroup,
        either("cpuacct.usage", "cpu.stat"),
        either(cpuMicroseconds + "000", "usage_usec " + cpuMicroseconds));
    write(cgroup, either("memory.usage_in_bytes", "memory.current"), bytes + 4096);
    write(
        cgroup,
        "memory.stat",
        either("inactive_file 0\ntotal_", "active_file 1\n") + "inactive_file 4096");
  }

  /** Every file that a kernel would not change by itself, by its path. */
  Map<String, String> snapshot() {
    try (Stream<Path> files = Files.walk(mount)) {
      return files
          .filter(Files::isRegularFile)
          .filter(file -> !file.toString().matches(".*\\.(usage.*|stat|current)"))
          .collect(Collectors.toMap(file -> mount.relativize(file).toString(), Tree::contentsOf));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** As on a kernel that is too old for it. */
  void removeEverywhere(String file) throws IOException {
    for (String path : snapshot().keySet()) {
      if (path.endsWith("/" + file)) {
        Files.delete(mount.resolve(path));
      }
    }
  }

  Path fileOf(String cgroup, String file) {
    String controller = file.equals("cgroup.procs") ? "cpu" : file.replaceFirst("\\..*", "");
    return mount.resolve(either(controller, "")).resolve(cgroup).resolve(file);
  }

  private static String contentsOf(Path file) {
    try {
      return Files.readString(file).strip();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static void writeFile(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      Files.writeString(file, text + "\n");
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
