package io.merapi.kubelet;

import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.merapi.kubelet.wire.plugin.AllocateRequest;
import io.merapi.kubelet.wire.plugin.AllocateResponse;
import io.merapi.kubelet.wire.plugin.ContainerAdditions;
import io.merapi.kubelet.wire.plugin.DeviceIds;
import io.merapi.kubelet.wire.plugin.DeviceList;
import io.merapi.kubelet.wire.plugin.DevicePluginGrpc;
import io.merapi.kubelet.wire.plugin.DevicePluginOptions;
import io.merapi.kubelet.wire.plugin.Empty;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the kubelet for the span of one registration. */
final class PluginService extends DevicePluginGrpc.DevicePluginImplBase {
  static final DevicePluginOptions OPTIONS =
      DevicePluginOptions.newBuilder().setPreStartRequired(true).build();

  private static final Logger LOG = LoggerFactory.getLogger(PluginService.class);

  private final DeviceHandler handler;
  private final Runnable onWatchChange;
  private final List<StreamObserver<DeviceList>> watchers = new ArrayList<>();
  private boolean everWatched;
  private DeviceList devices = DeviceList.getDefaultInstance();

  PluginService(DeviceHandler handler, Runnable onWatchChange) {
    this.handler = handler;
    this.onWatchChange = onWatchChange;
  }

  synchronized void offer(List<Device> offered) {
    DeviceList.Builder list = DeviceList.newBuilder();
    for (Device device : offered) {
      DeviceList.Entry.Builder entry =
          DeviceList.Entry.newBuilder()
              .setId(device.id())
              .setHealth(device.healthy() ? "Healthy" : "Unhealthy");
      if (!device.numa().isEmpty()) {
        DeviceList.Place.Builder place = DeviceList.Place.newBuilder();
        device.numa().forEach(id -> place.addNodes(DeviceList.NumaNode.newBuilder().setId(id)));
        entry.setPlace(place);
      }
      list.addDevices(entry);
    }
    DeviceList latest = list.build();
    if (!latest.equals(devices)) {
      devices = latest;
      watchers.forEach(watcher -> watcher.onNext(latest));
    }
  }

  synchronized boolean isWatched() {
    return !watchers.isEmpty();
  }

  synchronized boolean wasEverWatched() {
    return everWatched;
  }

  @Override
  public void getDevicePluginOptions(Empty request, StreamObserver<DevicePluginOptions> reply) {
    answer(reply, () -> OPTIONS);
  }

  @Override
  public synchronized void listAndWatch(Empty request, StreamObserver<DeviceList> watcher) {
    ((ServerCallStreamObserver<DeviceList>) watcher).setOnCancelHandler(() -> forget(watcher));
    watchers.add(watcher);
    everWatched = true;
    watcher.onNext(devices);
    onWatchChange.run();
  }

  @Override
  public void allocate(AllocateRequest request, StreamObserver<AllocateResponse> reply) {
    answer(
        reply,
        () -> {
          AllocateResponse.Builder response = AllocateResponse.newBuilder();
          for (DeviceIds container : request.getContainersList()) {
            response.addContainers(toWire(handler.allocate(Set.copyOf(container.getIdsList()))));
          }
          return response.build();
        });
  }

  @Override
  public void preStartContainer(DeviceIds request, StreamObserver<Empty> reply) {
    answer(
        reply,
        () -> {
          handler.prepare(Set.copyOf(request.getIdsList()));
          return Empty.getDefaultInstance();
        });
  }

  private synchronized void forget(StreamObserver<DeviceList> watcher) {
    watchers.remove(watcher);
    onWatchChange.run();
  }

  private static ContainerAdditions toWire(DeviceHandler.Additions additions) {
    ContainerAdditions.Builder wire = ContainerAdditions.newBuilder();
    for (String name : additions.cdiDevices()) {
      wire.addCdiDevices(ContainerAdditions.CdiDevice.newBuilder().setName(name));
    }
    for (DeviceHandler.Mount mount : additions.mounts()) {
      wire.addMounts(
          ContainerAdditions.Mount.newBuilder()
              .setHostPath(mount.hostPath().toString())
              .setContainerPath(mount.containerPath())
              .setReadOnly(true));
    }
    return wire.build();
  }

  private static <T> void answer(StreamObserver<T> reply, Supplier<T> work) {
    try {
      reply.onNext(work.get());
      reply.onCompleted();
    } catch (RefusedException refusal) {
      reply.onError(Status.FAILED_PRECONDITION.withDescription(refusal.getMessage()).asException());
    } catch (RuntimeException failure) {
      LOG.error("A call from the kubelet failed", failure);
      reply.onError(Status.INTERNAL.withDescription(failure.toString()).asException());
    }
  }
}
