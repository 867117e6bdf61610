package io.merapi.colocation.network;

import com.sun.jna.FunctionMapper;
import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;
import io.merapi.kube.Failures;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;

/** Sends one routing request to the kernel, from within another network namespace. */
final class Netlink {
  private static final int O_CLOEXEC = 0x80000;
  private static final int CLONE_NEWNET = 0x40000000;
  private static final int AF_NETLINK = 16;
  private static final int SOCK_RAW = 3;
  private static final int MSG_DONTWAIT = 0x40;
  private static final int HEADER_SIZE = 16;

  /** The C library, with sizes as they are on 64-bit Linux. */
  private interface C extends Library {
    C LIBRARY =
        Native.load(
            "c",
            C.class,
            Map.of(
                OPTION_FUNCTION_MAPPER,
                (FunctionMapper)
                    (_, method) ->
                        method.getName().equals("indexOf") ? "if_nametoindex" : method.getName()));

    int open(String path, int flags) throws LastErrorException;

    int setns(int descriptor, int type) throws LastErrorException;

    int indexOf(String name);

    int socket(int domain, int type, int protocol) throws LastErrorException;

    long send(int descriptor, byte[] message, long size, int flags) throws LastErrorException;

    long recv(int descriptor, byte[] message, long size, int flags) throws LastErrorException;

    int close(int descriptor);

    String strerror(int error);
  }

  private Netlink() {}

  /** Takes what makes the request from the interface's index. Returns the kernel's error number. */
  static int ask(Path namespace, String interfaceName, IntFunction<byte[]> request)
      throws IOException {
    FutureTask<Integer> task = new FutureTask<>(() -> exchange(namespace, interfaceName, request));
    // It ends in that namespace, so it must be a thread that nothing else runs on.
    Thread.ofPlatform().name("netlink").start(task);
    try {
      return task.get();
    } catch (ExecutionException failure) {
      throw new IOException(
          failure.getCause() instanceof LastErrorException call
              ? describe(call.getErrorCode())
              : Failures.describe(failure),
          failure);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  static String describe(int error) {
    return C.LIBRARY.strerror(error);
  }

  private static int exchange(Path namespace, String interfaceName, IntFunction<byte[]> request)
      throws IOException {
    int target = C.LIBRARY.open(namespace.toString(), O_CLOEXEC);
    try {
      C.LIBRARY.setns(target, CLONE_NEWNET);
    } finally {
      C.LIBRARY.close(target);
    }
    int index = C.LIBRARY.indexOf(interfaceName);
    if (index == 0) {
      throw new IOException("it has no interface " + interfaceName);
    }
    int socket = C.LIBRARY.socket(AF_NETLINK, SOCK_RAW | O_CLOEXEC, 0);
    try {
      byte[] message = request.apply(index);
      C.LIBRARY.send(socket, message, message.length, 0);
      // The kernel has answered by the time that the call returns.
      byte[] answer = new byte[1024];
      C.LIBRARY.recv(socket, answer, answer.length, MSG_DONTWAIT);
      return -ByteBuffer.wrap(answer).order(ByteOrder.nativeOrder()).getInt(HEADER_SIZE);
    } finally {
      C.LIBRARY.close(socket);
    }
  }
}
