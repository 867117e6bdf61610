package io.merapi.node;

import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.resource.v1.Device;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimTemplate;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.kube.MergePatch;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Claims for the real node's cards, and what its DRA driver has published. */
record DraClaims(Cluster cluster, Worker worker) {
  static final String SHARED_CARDS = "merapi.io/shared-cards";

  /** A template with one request, whose fields are given in YAML. */
  void template(String name, String request) {
    String template =
        "{metadata: {name: %s}, spec: {spec: {devices: {requests: [{name: gpu, exactly: {%s}}]}}}}";
    cluster.create(
        cluster
            .client()
            .getKubernetesSerialization()
            .unmarshal("---\n" + template.formatted(name, request), ResourceClaimTemplate.class));
  }

  static String selecting(String deviceClass, String attribute, String value) {
    return "deviceClassName: %s, selectors: [{cel: {expression: \"device.attributes['gpu.nvidia.com'].%s == '%s'\"}}]"
        .formatted(deviceClass, attribute, value);
  }

  /** Makes a pod's one container the workload image, with a claim from each template. */
  static PodBuilder claiming(PodBuilder pod, String... templates) {
    ContainerBuilder container = Pods.container(Pods.MAIN, "");
    for (int at = 0; at < templates.length; at++) {
      String name = "claim-" + at;
      container.editResources().addNewClaim().withName(name).endClaim().endResources();
      pod.editSpec().addNewResourceClaim(name, null, templates[at]).endSpec();
    }
    return pod.editSpec()
        .withContainers(container.build())
        .withTerminationGracePeriodSeconds(1L)
        .endSpec();
  }

  void annotate(String name, @Nullable String value) {
    MergePatch.of(worker.node())
        .set(value, "metadata", "annotations", name)
        .apply(cluster.client());
  }

  List<ResourceSlice> slices() {
    return cluster.client().resources(ResourceSlice.class).list().getItems();
  }

  /** How many devices of each type are on offer. */
  Map<String, Integer> offer() {
    Map<String, Integer> counts = new TreeMap<>();
    for (ResourceSlice slice : slices()) {
      for (Device device : slice.getSpec().getDevices()) {
        counts.merge(
            device.getAttributes().get("gpu.nvidia.com/type").getString(), 1, Integer::sum);
      }
    }
    counts.remove("spacer");
    return counts;
  }
}
