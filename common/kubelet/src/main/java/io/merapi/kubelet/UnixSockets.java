package io.merapi.kubelet;

import io.grpc.BindableService;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.ServerTransportFilter;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** gRPC over Unix sockets, with one event loop for the whole process and no native code. */
public final class UnixSockets {
  private static final EventLoopGroup LOOP =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("grpc", true), NioIoHandler.newFactory());
  private static final Executor CALLS = Executors.newVirtualThreadPerTaskExecutor();
  // The pod resources of a full node can pass gRPC's usual 4 MiB.
  private static final int LARGEST_REPLY = 16 << 20;

  private UnixSockets() {}

  /** Replaces whatever lies at the path. Each call has its own virtual thread. */
  public static Server serve(Path socket, BindableService service) throws IOException {
    return serve(socket, service, new ServerTransportFilter() {});
  }

  static Server serve(Path socket, BindableService service, ServerTransportFilter connections)
      throws IOException {
    Files.deleteIfExists(socket);
    return NettyServerBuilder.forAddress(UnixDomainSocketAddress.of(socket))
        .channelType(NioServerDomainSocketChannel.class)
        .bossEventLoopGroup(LOOP)
        .workerEventLoopGroup(LOOP)
        .withChildOption(ChannelOption.SO_KEEPALIVE, null) // Unix sockets have none.
        .executor(CALLS)
        .addTransportFilter(connections)
        .addService(service)
        .build()
        .start();
  }

  /** A channel that connects at its first call. */
  public static ManagedChannel channel(Path socket) {
    return NettyChannelBuilder.forAddress(UnixDomainSocketAddress.of(socket))
        .channelType(NioDomainSocketChannel.class, UnixDomainSocketAddress.class)
        .eventLoopGroup(LOOP)
        .withOption(ChannelOption.SO_KEEPALIVE, null)
        .executor(CALLS)
        .offloadExecutor(CALLS)
        .overrideAuthority("localhost")
        .maxInboundMessageSize(LARGEST_REPLY)
        .usePlaintext()
        .build();
  }

  static String describe(StatusRuntimeException failure) {
    Throwable cause = failure.getCause();
    return Objects.requireNonNullElse(
        cause == null ? failure.getStatus().getDescription() : cause.getMessage(),
        failure.getStatus().getCode().name());
  }
}
