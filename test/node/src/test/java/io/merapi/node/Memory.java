package io.merapi.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The resident memory of a process, for benchmarks. */
final class Memory {
  private Memory() {}

  static void print(String subject, ProcessHandle process) throws IOException {
    List<String> lines = Files.readAllLines(Path.of("/proc/" + process.pid() + "/status"));
    System.out.printf(
        "%s: %d MiB resident, at most %d MiB so far%n",
        subject, mebibytes(lines, "VmRSS"), mebibytes(lines, "VmHWM"));
  }

  private static long mebibytes(List<String> status, String field) {
    String line = status.stream().filter(each -> each.startsWith(field)).findFirst().orElseThrow();
    return Math.ceilDiv(Long.parseLong(line.replaceAll("\\D", "")), 1024);
  }
}
