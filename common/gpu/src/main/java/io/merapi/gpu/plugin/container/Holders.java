package io.merapi.gpu.plugin.container;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.PodPhases;
import io.merapi.api.vgpu.Cut;
import io.merapi.api.vgpu.Share;
import io.merapi.gpu.grant.Grant;
import io.merapi.gpu.limiter.Limit;
import io.merapi.gpu.limiter.OptOut;
import io.merapi.gpu.plugin.offer.Survey;
import io.merapi.gpu.plugin.settings.Units;
import io.merapi.kube.Failures;
import io.merapi.kube.Watch;
import io.merapi.kubelet.PodResources;
import io.merapi.kubelet.RefusedException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out whose an allocation is, and whether that pod still lives. */
public final class Holders {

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
  Found find(Set<String> devices, Survey survey, Outfitter outfitter) {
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
      grant = outfitter.check(pod, holding.container(), survey);
    } catch (IllegalArgumentException invalid) {
      throw new RefusedException(String.valueOf(invalid.getMessage()));
    }
    List<Limit> limits =
        grant.shares().stream()
            .map(share -> new Limit(share.card(), units.bytes(share.memory()), share.cores()))
            .toList();
    Map<String, Cut> cuts = new TreeMap<>();
    for (Share share : grant.shares()) {
      Optional.ofNullable(share.cut()).ifPresent(cut -> cuts.put(share.card(), cut));
    }
    return new Found(
        pod,
        new Holder(
            holding.namespace(),
            holding.pod(),
            pod.getMetadata().getUid(),
            holding.container(),
            limits,
            cuts,
            OptOut.isSetBy(pod, holding.container())));
  }

  /** Whether the container with these devices has its grant from the other device plugin. */
  boolean isInherited(Set<String> devices, Survey survey) {
    if (survey.inherited().findAny().isEmpty()) {
      return false;
    }
    PodResources.Holding holding = holding(survey.settings().units().names().number(), devices);
    return survey
        .inherited()
        .anyMatch(
            grant -> Watch.key(grant.pod()).equals(Watch.key(holding.namespace(), holding.pod())));
  }

  /** The devices of each container that has any. */
  List<Set<String>> all(Survey survey) {
    return holdings(survey.settings().units().names().number())
        .map(PodResources.Holding::ids)
        .toList();
  }

  boolean hasEnded(Holder holder) {
    Pod pod = read(holder.namespace(), holder.pod());
    return pod == null
        || !pod.getMetadata().getUid().equals(holder.podUid())
        || PodPhases.hasEnded(pod);
  }

  /**
   * One at a time: each request in flight takes a connection, whose handshake costs more than it.
   */
  private synchronized @Nullable Pod read(String namespace, String name) {
    return server.read(namespace, name);
  }

  private PodResources.Holding holding(String resource, Set<String> devices) {
    return holdings(resource)
        .filter(holding -> holding.ids().equals(devices))
        .findFirst()
        .orElseThrow(() ->
            new RefusedException(
                "the kubelet lists no container with its devices; a plain init container cannot have a vGPU, so use a sidecar (restartPolicy: Always) or the main container"));
  }

  private Stream<PodResources.Holding> holdings(String resource) {
    try {
      return kubelet.list().stream().filter(holding -> holding.resource().equals(resource));
    } catch (IOException failure) {
      throw new RefusedException(String.valueOf(failure.getMessage()));
    }
  }
}
