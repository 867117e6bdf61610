package io.merapi.sandbox;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Opens sockets in another process's network, through one thread that has moved there. */
final class NetworkNamespace {
  private static final int CLONE_NEWNET = 0x40000000;
  private static final int READ_ONLY = 0;

  private final ExecutorService inside = Executors.newSingleThreadExecutor();

  /** The file is {@code /proc/ID/ns/net}. */
  NetworkNamespace(Path file) throws IOException {
    open(() -> moveTo(file));
  }

  /** A socket stays in the network in which it was opened, whichever thread uses it later. */
  <T> T open(Callable<T> opener) throws IOException {
    try {
      return inside.submit(opener).get();
    } catch (ExecutionException | InterruptedException e) {
      throw new IOException("cannot use the host's network", e);
    }
  }

  private static Path moveTo(Path file) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      int descriptor = call("open", ADDRESS, arena.allocateFrom(file.toString()), READ_ONLY);
      if (descriptor < 0 || call("setns", JAVA_INT, descriptor, CLONE_NEWNET) < 0) {
        throw new IOException("the kernel refused entry to " + file);
      }
      return file;
    }
  }

  /** Calls a function of the C library whose second parameter and result are ints. */
  @SuppressWarnings("restricted")
  private static int call(String name, MemoryLayout layout, Object first, int second)
      throws IOException {
    Linker linker = Linker.nativeLinker();
    try {
      return (int)
          linker
              .downcallHandle(
                  linker.defaultLookup().findOrThrow(name),
                  FunctionDescriptor.of(JAVA_INT, layout, JAVA_INT))
              .invoke(first, second);
    } catch (Throwable e) {
      throw new IOException("cannot call " + name, e);
    }
  }
}
