package io.merapi.vgpu.container;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.schema.Absent;
import io.merapi.gpu.grant.Grant;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.kube.Failures;
import io.merapi.kubelet.PodResources;
import io.merapi.kubelet.RefusedException;
import io.merapi.vgpu.offer.Cluster;
import io.merapi.vgpu.offer.Survey;
import io.merapi.vgpu.settings.Units;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out whose an allocation is, and whether that pod still lives. */
public final class Holders {
  static final String OPT_OUT = "CUDA_DISABLE_CONTROL";

  private final PodResources kubelet;
  private final PodReader server;

  /**
   * Reads from the API server itself. The kubelet names a pod without its UID, and a watch may
   * still show an earlier pod of that name, with another grant.
   */
  @FunctionalInterface
  public interface PodReader {
    @Nullable Pod read(String namespace, String name);
  }

  record Found(Pod pod, Holder holder) {}

  public Holders(PodResources kubelet, PodReader server) {
    this.kubelet = kubelet;
    this.server = server;
  }

  /** Throws {@link RefusedException} unless a container has the devices and a valid grant. */
  Found find(Set<String> devices, Survey survey) {
    Units units = survey.settings().units();
    PodResources.Holding holding = holding(units.names().number(), devices);
    Pod pod;
    try {
      pod = read(holding.namespace(), holding.pod());
    } catch (RuntimeException failure) {
      throw new RefusedException("cannot read the pod's grant: " + Failures.describe(failure));
    }
    if (pod == null) {
      throw new RefusedException("the pod is not in the API server, so it has no grant");
    }
    Grant grant;
    try {
      grant =
          Grant.checked(
              pod,
              holding.container(),
              survey.node().getMetadata().getName(),
              units.names(),
              survey.cards().stream().collect(Collectors.toMap(Gpu::uuid, units::memoryOf)));
    } catch (IllegalArgumentException invalid) {
      throw new RefusedException(String.valueOf(invalid.getMessage()));
    }
    List<Limit> limits =
        grant.shares().stream()
            .map(share -> new Limit(share.card(), units.bytes(share.memory()), share.cores()))
            .toList();
    return new Found(
        pod,
        new Holder(
            holding.namespace(),
            holding.pod(),
            pod.getMetadata().getUid(),
            holding.container(),
            limits,
            optsOut(pod, holding.container())));
  }

  boolean hasEnded(Holder holder) {
    Pod pod = read(holder.namespace(), holder.pod());
    return pod == null
        || !Cluster.isLive(pod)
        || !pod.getMetadata().getUid().equals(holder.podUid());
  }

  /**
   * One at a time: each request in flight takes a connection, whose handshake costs more than it.
   */
  private synchronized @Nullable Pod read(String namespace, String name) {
    return server.read(namespace, name);
  }

  private PodResources.Holding holding(String resource, Set<String> devices) {
    try {
      return kubelet.list().stream()
          .filter(holding -> holding.resource().equals(resource) && holding.ids().equals(devices))
          .findFirst()
          .orElseThrow(() ->
              new RefusedException(
                  "the kubelet lists no container with its devices; a plain init container cannot have a vGPU, so use a sidecar (restartPolicy: Always) or the main container"));
    } catch (IOException failure) {
      throw new RefusedException(String.valueOf(failure.getMessage()));
    }
  }

  private static boolean optsOut(Pod pod, String name) {
    return Stream.concat(
            pod.getSpec().getContainers().stream(),
            Absent.asEmpty(pod.getSpec().getInitContainers()).stream())
        .filter(container -> container.getName().equals(name))
        .flatMap(container -> Absent.asEmpty(container.getEnv()).stream())
        .anyMatch(variable ->
            variable.getName().equals(OPT_OUT)
                && String.valueOf(variable.getValue()).matches("(?i)true|1"));
  }
}
