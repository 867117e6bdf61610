package io.merapi.controllers.admission;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.SchedulerNames;
import io.merapi.api.schema.Absent;
import io.merapi.api.vgpu.VgpuRequest;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.controllers.podgroup.GroupNameAnnotations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives new pods the settings of their resource group, and ours their lane. It gates those of the
 * extender lane, so that they cost kube-scheduler nothing until their gang is placed, and gives one
 * card to a container that names only vGPU amounts. It may be called again on its own result.
 */
record PodWebhook(
    LaneChoice lanes, VgpuResources vgpu, Supplier<List<ResourceGroup>> resourceGroups) {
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
    if (lanes.names().includes(scheduler)) {
      // An earlier call may have moved it, before another webhook gave it a volume.
      String requested =
          Metadata.annotation(pod, Names.REQUESTED_SCHEDULER)
              .filter(lanes.names()::includes)
              .orElse(scheduler);
      String chosen = lanes.schedulerFor(pod, namespace, requested);
      if (!chosen.equals(scheduler)) {
        patch.set("/spec/schedulerName", chosen);
      }
      boolean isDirect = chosen.equals(lanes.names().direct());
      setGate(pod, !isDirect, patch);
      annotate(pod, isDirect, chosen.equals(requested) ? null : requested, patch);
      addCards("containers", spec.getContainers(), patch);
      addCards("initContainers", spec.getInitContainers(), patch);
    }
  }

  /** The API server binds no pod that has a gate. */
  private static void setGate(Pod pod, boolean isWanted, Patch patch) {
    PodSchedulingGate ours = new PodSchedulingGate(Names.GANG_GATE);
    List<PodSchedulingGate> gates =
        new ArrayList<>(Absent.asEmpty(pod.getSpec().getSchedulingGates()));
    if (isWanted ? !gates.contains(ours) && gates.add(ours) : gates.remove(ours)) {
      patch.set("/spec/schedulingGates", gates);
    }
  }

  private static void annotate(Pod pod, boolean isDirect, @Nullable String requested, Patch patch) {
    boolean isLone = isDirect && SchedulerNames.standsAlone(pod);
    Map<String, String> annotations =
        new HashMap<>(isLone ? Metadata.annotations(pod) : GroupNameAnnotations.forNewPod(pod));
    annotations.compute(Names.REQUESTED_SCHEDULER, (_, _) -> requested);
    if (!annotations.equals(Metadata.annotations(pod))) {
      patch.set("/metadata/annotations", annotations);
    }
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
