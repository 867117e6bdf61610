package io.merapi.gpu.limiter;

import io.merapi.gpu.cdi.Edits;
import io.merapi.gpu.host.HostFiles;
import io.merapi.gpu.host.MissingException;
import io.merapi.gpu.host.WholeFiles;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The library that holds a container to its grant. */
public abstract sealed class Limiter permits OwnLimiter, Limiter.HamiCore, Limiter.None {
  static final String PRELOAD = "/etc/ld.so.preload";

  /** Merapi's own, which is copied from the daemon's image to the folder. */
  public static Limiter merapi(Path library, Path folder) {
    return new OwnLimiter(library, folder);
  }

  /** The operator's copy of HAMi-core, which lies on the host. */
  public static Limiter hamiCore(Path library, HostFiles host, Path folder) {
    return new HamiCore(library, host, folder);
  }

  public static Limiter none() {
    return new None();
  }

  /** Puts on the host what is not yet there, and says why if that cannot be done. */
  public final Optional<String> install() {
    try {
      installFiles();
      return Optional.empty();
    } catch (MissingException | UncheckedIOException failure) {
      return Optional.of("the limiter is not installed: " + failure.getMessage());
    }
  }

  abstract void installFiles();

  /** The edits for a container with these limits, which may keep a file at the given path. */
  public abstract Edits edits(List<Limit> limits, Path ownFile);

  static final class HamiCore extends Limiter {
    private static final String IN_CONTAINER = "/usr/local/vgpu/libvgpu.so";

    private final Path library;
    private final HostFiles host;
    private final Path preload;
    private final Path lock;

    HamiCore(Path library, HostFiles host, Path folder) {
      this.library = library;
      this.host = host;
      preload = folder.resolve("hami-core.preload");
      lock = folder.resolve("hami-core-lock");
    }

    @Override
    void installFiles() {
      if (host.find(library).filter(Files::isRegularFile).isEmpty()) {
        throw new MissingException("the node has no " + library);
      }
      WholeFiles.write(preload, IN_CONTAINER + "\n");
      WholeFiles.makeFolder(lock, "rwxrwxrwx");
    }

    @Override
    public Edits edits(List<Limit> limits, Path ownFile) {
      Edits edits = new Edits();
      for (int at = 0; at < limits.size(); at++) {
        edits.environment(
            "CUDA_DEVICE_MEMORY_LIMIT_" + at, (limits.get(at).memoryBytes() >> 20) + "m");
      }
      return edits
          .environment("CUDA_DEVICE_SM_LIMIT", Integer.toString(limits.getFirst().cores()))
          .environment("CUDA_DEVICE_MEMORY_SHARED_CACHE", "/tmp/vgpu/container.cache")
          .readOnly(library, IN_CONTAINER)
          .readOnly(preload, PRELOAD)
          .scratch("/tmp/vgpu", 64)
          .writable(lock, "/tmp/vgpulock");
    }
  }

  static final class None extends Limiter {
    @Override
    void installFiles() {}

    @Override
    public Edits edits(List<Limit> limits, Path ownFile) {
      return new Edits();
    }
  }
}
