package io.merapi.gpu.driver;

import io.merapi.gpu.host.HostFiles;
import io.merapi.gpu.host.MissingException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds NVML, in a driver that is installed on the host or runs in a container. */
public final class DriverLibrary {
  private static final String NAME = "libnvidia-ml.so.1";
  // The GPU Operator's driver container, the host itself, and GKE's installer.
  private static final List<String> ROOTS =
      List.of("/run/nvidia/driver", "/", "/home/kubernetes/bin/nvidia");
  private static final List<String> FOLDERS =
      List.of(
          "/",
          "/usr/lib64",
          "/usr/lib/x86_64-linux-gnu",
          "/usr/lib/aarch64-linux-gnu",
          "/usr/lib/x86_64-linux-gnu/nvidia/current",
          "/usr/lib/aarch64-linux-gnu/nvidia/current",
          "/lib64",
          "/usr/lib");

  private DriverLibrary() {}

  /**
   * The library's path as seen from here.
   *
   * @param root the host's folder that the driver is installed under, or null to search
   * @throws MissingException if there is none
   */
  public static Path find(HostFiles host, @Nullable Path root) {
    List<Path> roots =
        root != null
            ? List.of(root)
            : Stream.concat(GpuOperator.driverRoot(host).stream(), ROOTS.stream().map(Path::of))
                .distinct()
                .toList();
    return roots.stream()
        .flatMap(candidate -> host.find(candidate).stream())
        .map(HostFiles::new) // A container's links, too, start at its own root.
        .flatMap(driver ->
            FOLDERS.stream().flatMap(folder -> driver.find(Path.of(folder, NAME)).stream()))
        .findFirst()
        .orElseThrow(() ->
            new MissingException(
                "no NVIDIA driver is installed: there is no %s under %s"
                    .formatted(
                        NAME,
                        roots.stream().map(Path::toString).collect(Collectors.joining(" or ")))));
  }
}
