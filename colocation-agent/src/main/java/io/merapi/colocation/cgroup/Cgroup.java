package io.merapi.colocation.cgroup;

import io.merapi.api.numa.IdSet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One cgroup, in all hierarchies at once. It may vanish at any time, and then reads as empty. Its
 * path always comes from a listing, and never from what a pod says.
 */
public final class Cgroup {
  private static final long USUAL_PERIOD = 100_000;
  private static final long LEAST_QUOTA = 1_000;

  private final Path mount;
  private final boolean isVersion2;
  private final Path path;

  Cgroup(Path mount, boolean isVersion2, Path path) {
    this.mount = mount;
    this.isVersion2 = isVersion2;
    this.path = path;
  }

  public String name() {
    return String.valueOf(path.getFileName());
  }

  public boolean isVersion2() {
    return isVersion2;
  }

  public boolean has(Knob knob) {
    return Files.isRegularFile(fileOf(knob), LinkOption.NOFOLLOW_LINKS);
  }

  public String nameOf(Knob knob) {
    return knob.fileName(isVersion2);
  }

  public Optional<String> read(Knob knob) {
    return read(nameOf(knob));
  }

  public List<Cgroup> children() {
    try (Stream<Path> entries = Files.list(folderOf("cpu"))) {
      return entries
          .filter(entry -> Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS))
          .sorted()
          .map(entry -> new Cgroup(mount, isVersion2, path.resolve(entry.getFileName())))
          .toList();
    } catch (IOException | UncheckedIOException _) {
      return List.of();
    }
  }

  /** The CPU time that it has used, in nanoseconds. */
  public Optional<Long> cpuTime() {
    return isVersion2
        ? statistic("cpu.stat", "usage_usec").map(time -> time * 1000)
        : number("cpuacct.usage");
  }

  /** In bytes, as the kubelet counts it: without the cache that is the first to be given up. */
  public long workingSet() {
    long used = number(isVersion2 ? "memory.current" : "memory.usage_in_bytes").orElse(0L);
    long idle =
        statistic("memory.stat", isVersion2 ? "inactive_file" : "total_inactive_file").orElse(0L);
    return Math.max(0, used - idle);
  }

  /** How many CPUs it is confined to, or zero if it does not say. */
  public int countCpus() {
    try {
      return IdSet.parse(read("cpuset.cpus").orElse("")).size();
    } catch (IllegalArgumentException _) {
      return 0;
    }
  }

  /** Those that this process can see. */
  public List<Long> processes() {
    return read(folderOf("cpu").resolve("cgroup.procs")).stream()
        .flatMap(String::lines)
        .flatMap(line -> numberIn(line).stream())
        .filter(id -> id > 0)
        .toList();
  }

  /** What {@link Knob#CPU_QUOTA} must hold for so many millicores, in the period that it has. */
  public String quotaFor(long millicores) {
    long period =
        (isVersion2
                ? read(Knob.CPU_QUOTA).flatMap(text -> numberIn(text.replaceFirst(".* ", "")))
                : number("cpu.cfs_period_us"))
            .orElse(USUAL_PERIOD);
    long quota = Math.max(LEAST_QUOTA, Math.min(millicores, Integer.MAX_VALUE) * period / 1000);
    return isVersion2 ? quota + " " + period : Long.toString(quota);
  }

  /** The microseconds in a value of {@link Knob#CPU_QUOTA}. Empty for no limit. */
  public static Optional<Long> microsecondsIn(String quota) {
    return numberIn(quota.replaceFirst(" .*", "")).filter(time -> time > 0);
  }

  void write(Knob knob, String value) throws IOException {
    Files.writeString(
        fileOf(knob),
        value,
        StandardOpenOption.WRITE,
        StandardOpenOption.TRUNCATE_EXISTING,
        LinkOption.NOFOLLOW_LINKS);
  }

  Path fileOf(Knob knob) {
    return fileNamed(nameOf(knob));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Cgroup that && path.equals(that.path);
  }

  @Override
  public int hashCode() {
    return path.hashCode();
  }

  @Override
  public String toString() {
    return path.toString();
  }

  private Path fileNamed(String file) {
    return folderOf(file.substring(0, file.indexOf('.'))).resolve(file);
  }

  private Path folderOf(String controller) {
    return (isVersion2 ? mount : mount.resolve(controller)).resolve(path);
  }

  private Optional<Long> number(String file) {
    return read(file).flatMap(Cgroup::numberIn);
  }

  private Optional<Long> statistic(String file, String key) {
    return read(file).stream()
        .flatMap(String::lines)
        .filter(line -> line.startsWith(key + " "))
        .findFirst()
        .flatMap(line -> numberIn(line.substring(key.length())));
  }

  private Optional<String> read(String file) {
    return read(fileNamed(file));
  }

  private static Optional<String> read(Path file) {
    try {
      return Optional.of(Files.readString(file).strip());
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  private static Optional<Long> numberIn(String text) {
    try {
      return Optional.of(Long.parseLong(text.strip()));
    } catch (NumberFormatException _) {
      return Optional.empty();
    }
  }
}
