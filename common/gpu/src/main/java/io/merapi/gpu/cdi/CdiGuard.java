package io.merapi.gpu.cdi;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.schema.Absent;
import io.merapi.gpu.host.WholeFiles;
import io.merapi.kubelet.DeviceHandler;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Keeps a container from starting on a runtime that ignores CDI, and notices such a runtime. It
 * would otherwise run without its limits, and with every card if its image asks for them.
 *
 * <p>The kubelet is told to mount a folder onto a file, which cannot be done. The container's CDI
 * spec replaces that mount. So the start fails exactly if the spec was ignored, and the runtime's
 * error quotes the folder's name, which says why.
 */
public final class CdiGuard {
  private static final String NAME = "container-runtime-ignores-CDI-";
  private static final String IN_CONTAINER = "/usr/local/merapi/cdi";
  private static final String FILE = "applied";
  // Longer than the kubelet's longest pause between two starts of a container.
  private static final Duration MEMORY = Duration.ofMinutes(10);

  private final Path base;
  private final Path obstacle;
  private volatile Instant lastFailure = Instant.MIN;

  /** The folder must have the same path here and on the host. */
  public CdiGuard(Path folder) {
    base = folder.resolve("base");
    // No running container can learn this name, so none can feign the failure.
    obstacle = folder.resolve(NAME + UUID.randomUUID().toString().substring(0, 8));
    WholeFiles.list(folder).stream().filter(old -> !old.equals(base)).forEach(WholeFiles::delete);
    WholeFiles.makeFolder(obstacle, "rwxr-xr-x");
    WholeFiles.makeFolder(base, "rwxr-xr-x");
    WholeFiles.write(base.resolve(FILE), "");
  }

  /**
   * The mounts for the kubelet to add.
   *
   * @param runtime as in the Node's status, such as {@code containerd://2.1.4}
   */
  public List<DeviceHandler.Mount> mounts(String runtime) {
    // CRI-O cannot have CDI off, and before 1.34 it lets the kubelet's mounts replace the spec's.
    return runtime.startsWith("cri-o:")
        ? List.of()
        : List.of(
            new DeviceHandler.Mount(base, IN_CONTAINER),
            new DeviceHandler.Mount(obstacle, IN_CONTAINER + "/" + FILE));
  }

  /** The edit that lets a container start. */
  public Edits release() {
    return new Edits().readOnly(base.resolve(FILE), IN_CONTAINER + "/" + FILE);
  }

  /**
   * Takes note if a container of the pod has failed at the guard, and says whether that is news.
   */
  public synchronized boolean observe(Pod pod) {
    if (pod.getStatus() == null) {
      return false;
    }
    Optional<Instant> news =
        Stream.of(
                pod.getStatus().getContainerStatuses(), pod.getStatus().getInitContainerStatuses())
            .flatMap(statuses -> Absent.asEmpty(statuses).stream())
            .flatMap(status -> Stream.of(status.getState(), status.getLastState()))
            .flatMap(state -> Stream.ofNullable(state == null ? null : state.getTerminated()))
            .filter(end ->
                end.getFinishedAt() != null
                    && String.valueOf(end.getMessage()).contains(obstacle.getFileName().toString()))
            .map(end -> Instant.parse(end.getFinishedAt()))
            .filter(lastFailure::isBefore)
            .max(Comparator.naturalOrder());
    news.ifPresent(time -> lastFailure = time);
    return news.isPresent();
  }

  /** Why the runtime is taken to ignore CDI, if so. */
  public Optional<String> problem(String runtime, Instant now) {
    if (lastFailure.isAfter(now.minus(MEMORY))) {
      return tooOld(runtime)
          .or(() ->
              Optional.of(
                  "the container runtime has ignored a container's CDI devices: set enable_cdi = true in containerd's configuration"));
    }
    return tooOld(runtime);
  }

  /** Why the runtime cannot have CDI at all, if so. */
  public static Optional<String> tooOld(String runtime) {
    return runtime.matches("containerd://v?1\\.[0-6]\\..*")
        ? Optional.of(
            "the container runtime %s has no CDI: it takes containerd 1.7 or later"
                .formatted(runtime))
        : Optional.empty();
  }
}
