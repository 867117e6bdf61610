package io.merapi.controllers.admission;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.schema.Absent;
import io.merapi.api.vgpu.VgpuRequest;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.controllers.podgroup.GroupNameAnnotations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives new pods the settings of their resource group. It gates ours, so that they cost
 * kube-scheduler nothing until their gang is placed, and gives one card to a container that names
 * only vGPU amounts.
 */
record PodWebhook(
    Set<String> schedulerNames, VgpuResources vgpu, Supplier<List<ResourceGroup>> resourceGroups) {
  /** Only a new pod can be gated: the API server refuses an update that adds a gate. */
  void mutate(Request request, Patch patch) {
    if (!request.creates() || !request.subject().at("kind").text().equals("Pod")) {
      return;
    }
    Pod pod = request.subject(Pod.class);
    PodSpec spec = pod.getSpec();
    if (spec == null
        || pod.getMetadata() == null
        || !requireNonNullElse(spec.getNodeName(), "").isEmpty()) {
      return;
    }
    String namespace = requireNonNullElse(request.namespace(), "");
    Optional<ResourceGroup> group =
        resourceGroups.get().stream().filter(each -> each.has(namespace, pod)).findFirst();
    group.ifPresent(found -> found.apply(spec, patch));
    String scheduler =
        group
            .map(ResourceGroup::schedulerName)
            .filter(name -> !name.isEmpty())
            .orElse(requireNonNullElse(spec.getSchedulerName(), ""));
    if (schedulerNames.contains(scheduler)) {
      prepareForPlacing(pod, patch);
    }
  }

  private void prepareForPlacing(Pod pod, Patch patch) {
    List<PodSchedulingGate> gates =
        new ArrayList<>(Absent.asEmpty(pod.getSpec().getSchedulingGates()));
    if (gates.stream().noneMatch(gate -> Names.GANG_GATE.equals(gate.getName()))) {
      gates.add(new PodSchedulingGate(Names.GANG_GATE));
      patch.set("/spec/schedulingGates", gates);
    }
    Map<String, String> annotations = GroupNameAnnotations.forNewPod(pod);
    if (!annotations.equals(Metadata.annotations(pod))) {
      patch.set("/metadata/annotations", annotations);
    }
    addCards("containers", pod.getSpec().getContainers(), patch);
    addCards("initContainers", pod.getSpec().getInitContainers(), patch);
  }

  /** The kubelet calls the device plugin only for a container that has a number of cards. */
  private void addCards(String field, @Nullable List<Container> listed, Patch patch) {
    List<Container> containers = Absent.asEmpty(listed);
    for (int index = 0; index < containers.size(); index++) {
      Container container = containers.get(index);
      if (namesOnlyAmounts(container)) {
        String path = "/spec/%s/%d/resources/".formatted(field, index);
        patch.set(path + "limits", withOneCard(container.getResources().getLimits()));
        patch.set(path + "requests", withOneCard(container.getResources().getRequests()));
      }
    }
  }

  private boolean namesOnlyAmounts(Container container) {
    try {
      return VgpuRequest.of(container, vgpu).filter(request -> request.cards() == 0).isPresent();
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  private Map<String, Quantity> withOneCard(@Nullable Map<String, Quantity> amounts) {
    Map<String, Quantity> amended = new TreeMap<>(Absent.asEmpty(amounts));
    amended.put(vgpu.number(), new Quantity("1"));
    return amended;
  }
}
