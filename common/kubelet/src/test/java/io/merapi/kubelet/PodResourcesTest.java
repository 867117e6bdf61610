package io.merapi.kubelet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.Server;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.merapi.kubelet.wire.resources.ContainerEntry;
import io.merapi.kubelet.wire.resources.Devices;
import io.merapi.kubelet.wire.resources.Everything;
import io.merapi.kubelet.wire.resources.PodEntry;
import io.merapi.kubelet.wire.resources.PodList;
import io.merapi.kubelet.wire.resources.PodResourcesListerGrpc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PodResourcesTest {
  private static final PodResources.Holding HOLDING =
      new PodResources.Holding("team", "web", "main", "x.io/y", Set.of("a", "b"));

  @TempDir Path folder;
  private final AtomicInteger refusalsLeft = new AtomicInteger();
  private PodResources resources;
  private Server kubelet;

  @BeforeEach
  void makeClient() {
    resources = new PodResources(folder);
  }

  @AfterEach
  void stop() {
    resources.close();
    kubelet.shutdownNow();
  }

  @Test
  void joinsTheEntriesOfOneResourceAndWaitsOutTheRateLimit() throws IOException {
    startKubelet();
    refusalsLeft.set(3);

    assertThat(resources.list()).containsExactly(HOLDING);
  }

  @Test
  void namesAnAbsentKubeletAndReachesItAsSoonAsItIsBack() throws IOException {
    assertThatThrownBy(resources::list).hasMessageContaining("pod-resources/kubelet.sock");

    startKubelet();
    assertThat(resources.list()).containsExactly(HOLDING);
  }

  private void startKubelet() throws IOException {
    ContainerEntry.Builder container = ContainerEntry.newBuilder().setName("main");
    List.of("a", "b")
        .forEach(
            id -> container.addDevices(Devices.newBuilder().setResourceName("x.io/y").addIds(id)));
    PodList pods =
        PodList.newBuilder()
            .addPods(
                PodEntry.newBuilder().setNamespace("team").setName("web").addContainers(container))
            .build();
    kubelet =
        UnixSockets.serve(
            Files.createDirectory(folder.resolve("pod-resources")).resolve("kubelet.sock"),
            new PodResourcesListerGrpc.PodResourcesListerImplBase() {
              @Override
              public void list(Everything request, StreamObserver<PodList> reply) {
                if (refusalsLeft.getAndDecrement() > 0) {
                  reply.onError(Status.RESOURCE_EXHAUSTED.asException());
                } else {
                  reply.onNext(pods);
                  reply.onCompleted();
                }
              }
            });
  }
}
