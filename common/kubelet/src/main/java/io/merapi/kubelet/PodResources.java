package io.merapi.kubelet;

import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.merapi.kubelet.wire.resources.Allocatable;
import io.merapi.kubelet.wire.resources.ContainerEntry;
import io.merapi.kubelet.wire.resources.Devices;
import io.merapi.kubelet.wire.resources.Everything;
import io.merapi.kubelet.wire.resources.PodEntry;
import io.merapi.kubelet.wire.resources.PodList;
import io.merapi.kubelet.wire.resources.PodResourcesListerGrpc;
import io.merapi.kubelet.wire.resources.PodResourcesListerGrpc.PodResourcesListerBlockingStub;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** Asks the kubelet which container holds which devices, CPUs and memory. */
public final class PodResources implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  // The kubelet serves 100 calls a second, to all its clients together, and refuses the rest.
  private static final Duration RETRY_PAUSE = Duration.ofMillis(20);
  private static final int TRIES = 50;

  private final Path socket;
  private final ManagedChannel channel;
  private final AtomicLong listsBegun = new AtomicLong();
  private long latestNumber;
  private List<Holding> latest = List.of();

  /**
   * The devices of one resource that one container has. The kubelet does not give the pod's UID.
   */
  public record Holding(
      String namespace, String pod, String container, String resource, Set<String> ids) {}

  /** What each container and sidecar of one pod holds, by name. */
  public record ListedPod(String namespace, String name, Map<String, Resources> containers) {}

  public PodResources(Path kubeletDirectory) {
    socket = kubeletDirectory.resolve("pod-resources/kubelet.sock");
    channel = UnixSockets.channel(socket);
  }

  /**
   * What containers and sidecars hold, at some moment after this call began. Callers that arrive
   * together share one request.
   */
  public List<Holding> list() throws IOException {
    long begunBefore = listsBegun.get();
    synchronized (this) {
      if (latestNumber <= begunBefore) {
        long number = listsBegun.incrementAndGet();
        latest = holdings(call(stub -> stub.list(Everything.getDefaultInstance())));
        latestNumber = number;
      }
      return latest;
    }
  }

  /** The IDs of the healthy devices of every plugin, by resource. */
  public Map<String, Set<String>> allocatable() throws IOException {
    return byResource(
        call(stub -> stub.getAllocatableResources(Everything.getDefaultInstance()))
            .getDevicesList());
  }

  /**
   * The pods that the kubelet has heard of, even if it has yet to admit them. Since 1.34 it leaves
   * out those that have ended. Just after its start, it knows of none.
   */
  public List<ListedPod> pods() throws IOException {
    List<ListedPod> pods = new ArrayList<>();
    for (PodEntry pod : call(stub -> stub.list(Everything.getDefaultInstance())).getPodsList()) {
      Map<String, Resources> containers = new HashMap<>();
      for (ContainerEntry each : pod.getContainersList()) {
        containers.put(
            each.getName(),
            Resources.of(each.getCpusList(), each.getDevicesList(), each.getMemoryList()));
      }
      pods.add(new ListedPod(pod.getNamespace(), pod.getName(), containers));
    }
    return pods;
  }

  /** All that containers may be given for themselves, in use or not, but for unhealthy devices. */
  public Resources supply() throws IOException {
    Allocatable all = call(stub -> stub.getAllocatableResources(Everything.getDefaultInstance()));
    return Resources.of(all.getCpusList(), all.getDevicesList(), all.getMemoryList());
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }

  private <T> T call(Function<PodResourcesListerBlockingStub, T> request) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        return request.apply(
            PodResourcesListerGrpc.newBlockingStub(channel).withDeadlineAfter(TIMEOUT));
      } catch (StatusRuntimeException failure) {
        Status.Code code = failure.getStatus().getCode();
        if (code == Status.Code.UNAVAILABLE && attempt == 1) {
          channel.enterIdle(); // Or it would sit out a pause earned while the kubelet was down.
        } else if (code == Status.Code.RESOURCE_EXHAUSTED && attempt < TRIES) {
          LockSupport.parkNanos(RETRY_PAUSE.toNanos());
        } else {
          throw new IOException(
              "cannot ask the kubelet at " + socket + ": " + UnixSockets.describe(failure),
              failure);
        }
      }
    }
  }

  private static List<Holding> holdings(PodList list) {
    List<Holding> holdings = new ArrayList<>();
    for (PodEntry pod : list.getPodsList()) {
      for (ContainerEntry container : pod.getContainersList()) {
        byResource(container.getDevicesList())
            .forEach((resource, ids) ->
                holdings.add(
                    new Holding(
                        pod.getNamespace(), pod.getName(), container.getName(), resource, ids)));
      }
    }
    return List.copyOf(holdings);
  }

  private static Map<String, Set<String>> byResource(List<Devices> entries) {
    Map<String, Set<String>> ids = new HashMap<>();
    for (Devices entry : entries) {
      ids.computeIfAbsent(entry.getResourceName(), _ -> new HashSet<>()).addAll(entry.getIdsList());
    }
    return ids;
  }
}
