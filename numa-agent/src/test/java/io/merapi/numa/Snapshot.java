package io.merapi.numa;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes the files of a host. */
record Snapshot(Path root) {
  static final String HEADING =
      "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n";

  /** Two sockets of two cores of two threads: CPUs 0-1 and 4-5 in node 0, the rest in node 8. */
  Snapshot twoSockets() {
    for (int cpu = 0; cpu < 8; cpu++) {
      String topology = "sys/devices/system/cpu/cpu" + cpu + "/topology/";
      write(topology + "physical_package_id", cpu % 4 / 2).write(topology + "core_id", cpu % 2);
    }
    return write("sys/devices/system/node/node0/cpulist", "0-1,4-5")
        .write("sys/devices/system/node/node8/cpumap", "00000000,000000cc");
  }

  Snapshot write(String path, Object content) {
    try {
      Path file = root.resolve(path);
      Files.createDirectories(file.getParent());
      Files.writeString(file, content + "\n");
      return this;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** A process of that name, which started at that tick. */
  Snapshot kubelet(int id, int start, String status, String... flags) {
    return write("proc/" + id + "/stat", id + " (kubelet) S" + " 0".repeat(18) + " " + start + " 0")
        .write("proc/" + id + "/status", status)
        .write("proc/" + id + "/cmdline", "/usr/bin/kubelet\0" + String.join("\0", flags) + "\0");
  }

  Snapshot kubelet(int start, String... flags) {
    return kubelet(700, start, "Uid:\t0\t0\t0\t0\nNSpid:\t700", flags);
  }
}
