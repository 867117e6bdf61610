package io.merapi.kubelet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import io.merapi.kubelet.wire.plugin.AllocateRequest;
import io.merapi.kubelet.wire.plugin.DeviceIds;
import io.merapi.kubelet.wire.plugin.DevicePluginGrpc;
import io.merapi.kubelet.wire.plugin.Empty;
import io.merapi.kubelet.wire.plugin.RegisterRequest;
import io.merapi.kubelet.wire.plugin.RegistrationGrpc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a stand-in kubelet, over real sockets. */
class DevicePluginTest {
  private static final List<Device> TWO = List.of(new Device("a", true), new Device("b", false));

  @TempDir Path folder;
  private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
  private final List<Runnable> stops = new CopyOnWriteArrayList<>();
  private volatile ManagedChannel toPlugin;
  private DevicePlugin plugin;

  @BeforeEach
  void makePlugin() throws IOException {
    Files.createDirectory(folder.resolve("device-plugins"));
    plugin =
        new DevicePlugin(
            folder,
            "test.sock",
            new DeviceHandler() {
              @Override
              public Additions allocate(Set<String> ids) {
                return new Additions(
                    List.of("x.io/y=" + new TreeSet<>(ids)),
                    List.of(new Mount(Path.of("/from"), "/to")));
              }

              @Override
              public void prepare(Set<String> ids) {
                throw new RefusedException("no grant for " + ids);
              }
            });
  }

  @AfterEach
  void stop() {
    plugin.close();
    stopKubelet();
  }

  @Test
  void waitsForAKubeletAndThenTellsItOfEachChange() throws Exception {
    plugin.offer("x.io/y", TWO);
    assertThat(plugin.trouble()).get().asString().contains("device-plugins/kubelet.sock");

    startKubelet();
    assertThat(next()).isEqualTo("x.io/y: a Healthy, b Unhealthy");
    assertThat(plugin.trouble()).isEmpty();

    plugin.offer("x.io/y", TWO);
    plugin.offer("x.io/y", List.of(new Device("b", true)));
    assertThat(next()).isEqualTo("x.io/y: b Healthy");
  }

  @Test
  void registersAgainWithEachNewKubelet() throws Exception {
    plugin.offer("x.io/y", TWO);
    for (int start = 0; start < 3; start++) {
      startKubelet();
      assertThat(next()).isEqualTo("x.io/y: a Healthy, b Unhealthy");
      stopKubelet();
    }
  }

  @Test
  void registersAgainWhenTheKubeletHangsUpOrTheResourceIsRenamed() throws Exception {
    startKubelet();
    plugin.offer("x.io/y", TWO);
    next();

    toPlugin.shutdownNow();
    assertThat(next()).startsWith("x.io/y:");

    plugin.offer("x.io/z", TWO);
    assertThat(next()).startsWith("x.io/z:");
  }

  @Test
  void passesOnTheHandlersAnswersAndRefusals() throws Exception {
    startKubelet();
    plugin.offer("x.io/y", TWO);
    next();
    var stub = DevicePluginGrpc.newBlockingStub(toPlugin);
    DeviceIds ids = DeviceIds.newBuilder().addIds("a").build();

    assertThat(stub.getDevicePluginOptions(Empty.getDefaultInstance()).getPreStartRequired())
        .isTrue();
    var additions =
        stub.allocate(AllocateRequest.newBuilder().addContainers(ids).build()).getContainers(0);
    assertThat(additions.getCdiDevices(0).getName()).isEqualTo("x.io/y=[a]");
    assertThat(additions.getMounts(0).getHostPath()).isEqualTo("/from");
    assertThatThrownBy(() -> stub.preStartContainer(ids)).hasMessageEndingWith("no grant for [a]");
  }

  private String next() throws InterruptedException {
    return Objects.requireNonNull(heard.poll(20, TimeUnit.SECONDS), "the kubelet heard nothing");
  }

  private void startKubelet() throws IOException {
    Path sockets = folder.resolve("device-plugins");
    Files.deleteIfExists(sockets.resolve("test.sock"));
    Server server =
        UnixSockets.serve(
            sockets.resolve("kubelet.sock"),
            new RegistrationGrpc.RegistrationImplBase() {
              @Override
              public void register(RegisterRequest request, StreamObserver<Empty> reply) {
                ManagedChannel channel =
                    UnixSockets.channel(sockets.resolve(request.getEndpoint()));
                toPlugin = channel;
                stops.add(channel::shutdownNow);
                reply.onNext(Empty.getDefaultInstance());
                reply.onCompleted();
                Thread.startVirtualThread(() -> watch(request.getResourceName(), channel));
              }
            });
    stops.addFirst(() -> {
      server.shutdownNow();
      await().pollInterval(Duration.ofMillis(5)).until(server::isTerminated);
    });
  }

  private void watch(String resource, ManagedChannel channel) {
    try {
      DevicePluginGrpc.newBlockingStub(channel)
          .listAndWatch(Empty.getDefaultInstance())
          .forEachRemaining(list ->
              heard.add(
                  list.getDevicesList().stream()
                      .map(device -> device.getId() + " " + device.getHealth())
                      .collect(Collectors.joining(", ", resource + ": ", ""))));
    } catch (StatusRuntimeException _) {
      // One side has stopped.
    }
  }

  private void stopKubelet() {
    stops.forEach(Runnable::run);
    stops.clear();
  }
}
