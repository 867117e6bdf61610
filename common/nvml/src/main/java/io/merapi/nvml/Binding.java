package io.merapi.nvml;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** One load of the library. It keeps calls and the unloading from overlapping. */
final class Binding {
  /** Without RTLD_GLOBAL, so that no other library binds to this one and keeps it mapped. */
  private static final int RTLD_LAZY = 1;

  private final Functions functions;
  private final ReadWriteLock lock = new ReentrantReadWriteLock();
  private boolean unloaded;

  private Binding(Functions functions) {
    this.functions = functions;
  }

  static Binding load(String library) throws NvmlException {
    String action = "load " + library;
    boolean isPath = library.contains("/");
    if (isPath && !Files.isRegularFile(Path.of(library))) {
      throw new NvmlException(action, Status.LIBRARY_NOT_FOUND, "there is no such file");
    }
    // JNA shares a handle among loads with like options. A mapper of its own keeps this one apart.
    Map<String, Object> options =
        Map.of(Library.OPTION_FUNCTION_MAPPER, new Symbols(), Library.OPTION_OPEN_FLAGS, RTLD_LAZY);
    try {
      String name = isPath ? Path.of(library).toAbsolutePath().toString() : library;
      return new Binding(Native.load(name, Functions.class, options));
    } catch (UnsatisfiedLinkError e) {
      // After its heading, JNA lists what the loader said to each of its attempts.
      String cause = String.valueOf(e.getMessage()).lines().limit(2).reduce("", (_, last) -> last);
      throw new NvmlException(action, Status.LIBRARY_NOT_FOUND, cause);
    }
  }

  /** The name in C of a function or struct of ours. */
  static String symbol(String name) {
    return name.replaceFirst("V(\\d)$", "_v$1");
  }

  static String text(byte[] buffer) {
    return Native.toString(buffer, "UTF-8");
  }

  /** Makes a call and gives its result. A symbol that is missing is a result like any other. */
  int attempt(ToIntFunction<Functions> call) {
    lock.readLock().lock();
    try {
      return unloaded ? Status.UNINITIALIZED.code() : call.applyAsInt(functions);
    } catch (UnsatisfiedLinkError _) {
      return Status.FUNCTION_NOT_FOUND.code();
    } finally {
      lock.readLock().unlock();
    }
  }

  void require(String action, ToIntFunction<Functions> call) throws NvmlException {
    int code = attempt(call);
    if (code != Status.SUCCESS.code()) {
      throw new NvmlException(action, code);
    }
  }

  /** Makes a call, and gives false if it is not offered here. */
  boolean offers(String action, ToIntFunction<Functions> call) throws NvmlException {
    int code = attempt(call);
    if (code != Status.SUCCESS.code() && !Status.of(code).meansNotOffered()) {
      throw new NvmlException(action, code);
    }
    return code == Status.SUCCESS.code();
  }

  /** Makes a call, and gives false if it ends with the one failure that is to be expected. */
  boolean unless(Status expected, String action, ToIntFunction<Functions> call)
      throws NvmlException {
    int code = attempt(call);
    if (code != Status.SUCCESS.code() && code != expected.code()) {
      throw new NvmlException(action, code);
    }
    return code == Status.SUCCESS.code();
  }

  /** Waits for the calls under way, makes the last ones, and unmaps the library. */
  void unload(Consumer<Functions> lastCalls) {
    lock.writeLock().lock();
    try {
      if (!unloaded) {
        unloaded = true;
        lastCalls.accept(functions);
        ((Library.Handler) Proxy.getInvocationHandler(functions)).getNativeLibrary().close();
      }
    } finally {
      lock.writeLock().unlock();
    }
  }

  private static final class Symbols implements FunctionMapper {
    @Override
    public String getFunctionName(NativeLibrary library, Method method) {
      return symbol(method.getName());
    }
  }
}
