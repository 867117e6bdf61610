package io.merapi.bench.cluster;

import io.merapi.sandbox.Component;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** What the contender has cost since this was made. It needs Linux. */
final class Meter {
  private static final Pattern WRITES =
      Pattern.compile(
          "apiserver_request_total\\{(?!.*\"leases\").*verb=\"(POST|PUT|PATCH|APPLY|DELETE)\".*");

  /** Written to a process's clear_refs, it has the kernel forget the highest resident size. */
  private static final String RESET_PEAK = "5";

  private final Stage stage;
  private final List<ProcessHandle> processes;
  private final List<ProcessHandle> server;
  private final long writesBefore;
  private final Duration cpuBefore;
  private final Duration serverCpuBefore;

  record Costs(long writes, Duration cpu, Duration serverCpu, double peakMebibytes) {}

  Meter(Stage stage) {
    this.stage = stage;
    processes = stage.processes();
    server = List.of(stage.process(Component.KUBE_APISERVER), stage.process(Component.ETCD));
    writesBefore = writesOfTheContender();
    processes.forEach(Meter::resetPeak);
    cpuBefore = cpuOf(processes);
    serverCpuBefore = cpuOf(server);
  }

  /** Waits for the statuses and events that follow the binds, as those count too. */
  Costs stop() throws InterruptedException {
    stage.settle();
    Duration cpu = cpuOf(processes).minus(cpuBefore);
    Duration serverCpu = cpuOf(server).minus(serverCpuBefore);
    return new Costs(
        writesOfTheContender() - writesBefore,
        cpu,
        serverCpu,
        processes.stream().mapToDouble(process -> mebibytes(process, "VmHWM")).sum());
  }

  static Duration cpuOf(List<ProcessHandle> processes) {
    return processes.stream()
        .map(process -> process.info().totalCpuDuration().orElseThrow())
        .reduce(Duration.ZERO, Duration::plus);
  }

  /** One of the sizes in the process's status. */
  static double mebibytes(ProcessHandle process, String field) {
    try {
      return Files.readAllLines(fileOf(process, "status")).stream()
              .filter(line -> line.startsWith(field + ":"))
              .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
              .sum()
          / 1024.0;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Those that fail are among them. */
  private long writesOfTheContender() {
    double all =
        stage
            .api
            .text("/metrics")
            .lines()
            .filter(WRITES.asMatchPredicate())
            .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
            .sum();
    return Math.round(all) - (stage.contender.schedules() ? stage.api.writes() : 0);
  }

  private static void resetPeak(ProcessHandle process) {
    try {
      Files.writeString(fileOf(process, "clear_refs"), RESET_PEAK);
    } catch (IOException _) {
      // Some kernels have no such file. The peak is then that since the process started.
    }
  }

  private static Path fileOf(ProcessHandle process, String name) {
    return Path.of("/proc", Long.toString(process.pid()), name);
  }
}
