package io.merapi.kubelet;

import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.merapi.kubelet.wire.runtime.RuntimeServiceGrpc;
import io.merapi.kubelet.wire.runtime.StatusQuestion;
import io.merapi.kubelet.wire.runtime.VersionQuestion;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/**
 * What a container runtime says of itself, on the socket that the kubelet uses.
 *
 * @param release such as {@code v1.7.24}
 * @param settings JSON in the runtime's own form, or empty
 */
public record ContainerRuntime(String release, String settings) {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  /** Changes nothing, and keeps no connection. */
  public static ContainerRuntime ask(Path socket) throws IOException {
    ManagedChannel channel = UnixSockets.channel(socket);
    try {
      var runtime = RuntimeServiceGrpc.newBlockingStub(channel).withDeadlineAfter(TIMEOUT);
      return new ContainerRuntime(
          runtime.version(VersionQuestion.getDefaultInstance()).getRelease(),
          runtime
              .status(StatusQuestion.newBuilder().setVerbose(true).build())
              .getDetailsOrDefault("config", ""));
    } catch (StatusRuntimeException failure) {
      throw new IOException("cannot ask " + socket + ": " + UnixSockets.describe(failure), failure);
    } finally {
      channel.shutdownNow();
    }
  }
}
