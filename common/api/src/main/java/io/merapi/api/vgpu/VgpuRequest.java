package io.merapi.api.vgpu;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.merapi.api.Quantities;
import io.merapi.api.schema.Absent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one container asks of each of its cards, as written. Zero stands for an omitted amount.
 *
 * @param cards 0 if it names only amounts, which means one card once the webhook has said so
 * @param memory in the unit of {@code vgpu-memory}
 * @param percentage of the card's memory; it overrides {@code memory}
 */
public record VgpuRequest(String container, long cards, long memory, long percentage, long cores) {
  /**
   * The requests of the pod's containers and then of its sidecars, without those that ask for no
   * card. Plain init containers cannot have one.
   */
  public static List<VgpuRequest> of(Pod pod, VgpuResources names) {
    return Stream.concat(
            Absent.asEmpty(pod.getSpec().getContainers()).stream(),
            Absent.asEmpty(pod.getSpec().getInitContainers()).stream()
                .filter(VgpuRequest::isSidecar))
        .flatMap(container -> of(container, names).stream())
        .toList();
  }

  /** Empty if the container asks for nothing, or for {@code vgpu-number: 0}. */
  public static Optional<VgpuRequest> of(Container container, VgpuResources names) {
    ResourceRequirements resources = container.getResources();
    if (resources == null) {
      return Optional.empty();
    }
    Map<String, Quantity> asked = new HashMap<>(Absent.asEmpty(resources.getRequests()));
    asked.putAll(Absent.asEmpty(resources.getLimits()));
    VgpuRequest request =
        new VgpuRequest(
            container.getName(),
            amount(asked, names.number()),
            amount(asked, names.memory()),
            amount(asked, names.percentage()),
            amount(asked, names.cores()));
    boolean asks =
        asked.containsKey(names.number())
            ? request.cards > 0
            : request.memory > 0 || request.percentage > 0 || request.cores > 0;
    return asks ? Optional.of(request) : Optional.empty();
  }

  /** Why no cluster could ever serve the pod's requests, if so. */
  public static Optional<String> problem(Pod pod, VgpuResources names) {
    Stream<String> misplaced =
        Absent.asEmpty(pod.getSpec().getInitContainers()).stream()
            .filter(container -> !isSidecar(container) && of(container, names).isPresent())
            .map(container ->
                ("init container %s asks for a vGPU, which a plain init container cannot have;"
                        + " use a sidecar (restartPolicy: Always) or the main container")
                    .formatted(container.getName()));
    return Stream.concat(
            misplaced, of(pod, names).stream().flatMap(request -> request.excess(names).stream()))
        .findFirst();
  }

  /** What it takes of a card with so much memory. With no amount named, that is all of it. */
  public long memoryOn(long cardMemory) {
    if (percentage > 0) {
      return Math.max(1, cardMemory * percentage / 100);
    }
    return memory > 0 ? memory : cardMemory;
  }

  private Optional<String> excess(VgpuResources names) {
    if (cores <= 100 && percentage <= 100) {
      return Optional.empty();
    }
    return Optional.of(
        "container %s asks for %d %s, but that is a percentage of each card, so at most 100"
            .formatted(
                container,
                cores > 100 ? cores : percentage,
                cores > 100 ? names.cores() : names.percentage()));
  }

  private static boolean isSidecar(Container container) {
    return "Always".equals(container.getRestartPolicy());
  }

  private static long amount(Map<String, Quantity> asked, String resource) {
    Quantity quantity = asked.get(resource);
    return quantity == null ? 0 : Quantities.amount(resource, quantity.toString());
  }
}
