package io.merapi.sandbox.simulator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import io.merapi.kube.MergePatch;
import io.merapi.kube.WorkQueue;
import io.merapi.kubelet.UnixSockets;
import io.merapi.kubelet.wire.plugin.DeviceList;
import io.merapi.kubelet.wire.plugin.DevicePluginGrpc;
import io.merapi.kubelet.wire.plugin.Empty;
import io.merapi.kubelet.wire.plugin.RegisterRequest;
import io.merapi.kubelet.wire.plugin.RegistrationGrpc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The part of one node's kubelet that takes a device plugin's registration and reports its devices.
 * No container is started here, so no device is ever allocated.
 */
public final class DeviceManager extends RegistrationGrpc.RegistrationImplBase {
  private final Path folder;
  private final WorkQueue<String> reports;
  private final Map<String, List<DeviceList.Entry>> devices = new ConcurrentHashMap<>();

  private DeviceManager(KubernetesClient client, String node, Path folder) {
    this.folder = folder;
    this.reports = new WorkQueue<>("devices", resource -> report(client, node, resource));
  }

  /** Serves until the process ends. */
  public static void start(KubernetesClient client, String node, Path kubeletDirectory)
      throws IOException {
    Path folder = Files.createDirectories(kubeletDirectory.resolve("device-plugins"));
    DeviceManager manager = new DeviceManager(client, node, folder);
    manager.reports.start(1);
    UnixSockets.serve(folder.resolve("kubelet.sock"), manager);
  }

  @Override
  public void register(RegisterRequest request, StreamObserver<Empty> reply) {
    Thread.startVirtualThread(
        () -> watch(request.getResourceName(), folder.resolve(request.getEndpoint())));
    reply.onNext(Empty.getDefaultInstance());
    reply.onCompleted();
  }

  private void watch(String resource, Path socket) {
    ManagedChannel channel = UnixSockets.channel(socket);
    try {
      DevicePluginGrpc.newBlockingStub(channel)
          .listAndWatch(Empty.getDefaultInstance())
          .forEachRemaining(list -> take(resource, list.getDevicesList()));
    } catch (StatusRuntimeException _) {
      // The plugin has gone, and its devices with it.
      take(resource, List.of());
    } finally {
      channel.shutdownNow();
    }
  }

  private void take(String resource, List<DeviceList.Entry> list) {
    devices.put(resource, list);
    reports.add(resource);
  }

  /** The patch names this one resource, and so leaves alone those that the plugin sets itself. */
  private void report(KubernetesClient client, String node, String resource) {
    List<DeviceList.Entry> list = devices.getOrDefault(resource, List.of());
    long healthy = list.stream().filter(device -> device.getHealth().equals("Healthy")).count();
    MergePatch.of(client.nodes().withName(node).require())
        .set(Integer.toString(list.size()), "status", "capacity", resource)
        .set(Long.toString(healthy), "status", "allocatable", resource)
        .applyToStatus(client);
  }
}
