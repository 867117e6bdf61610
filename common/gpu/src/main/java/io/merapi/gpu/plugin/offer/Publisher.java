package io.merapi.gpu.plugin.offer;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.kube.MergePatch;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Writes what has changed to the Node. */
public final class Publisher {
  private final KubernetesClient client;
  // Those of earlier settings too, so that a renamed resource is removed.
  private final Set<String> resources = new TreeSet<>();
  private String lastRequest = "";

  public Publisher(KubernetesClient client) {
    this.client = client;
  }

  public void publish(Survey survey) {
    if (survey.configuration().known()) {
      VgpuResources names = survey.settings().units().names();
      resources.addAll(List.of(names.memory(), names.cores()));
      resources.remove(names.number());
    }
    // Until then the kubelet writes those amounts, and would undo ours.
    Set<String> ours = survey.awaitsHandover() ? Set.of() : resources;
    MergePatch<Node> patch = NodePatch.of(survey.node(), new Offer(survey), ours);
    // Until the watch shows our last write, the same patch comes up again.
    String request = survey.node().getMetadata().getResourceVersion() + patch.toJson();
    if (!patch.isEmpty() && !request.equals(lastRequest)) {
      patch.applyToStatus(client);
      lastRequest = request;
    }
  }
}
