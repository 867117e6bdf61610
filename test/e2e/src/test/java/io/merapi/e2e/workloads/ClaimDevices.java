package io.merapi.e2e.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceRequestAllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimTemplate;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.sandbox.cluster.ClusterObjects;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One test's nodes with made-up GPUs, which only the API server knows of, and claims to them. */
record ClaimDevices(Cluster cluster) {
  /** The chart installs this class, for the driver of the same name. */
  static final String GPU = "gpu.merapi.io";

  static Consumer<PodBuilder> fromTemplate(String template) {
    return pod ->
        pod.editSpec().addToResourceClaims(new PodResourceClaim("gpu", null, template)).endSpec();
  }

  static Consumer<PodBuilder> sharing(String claim) {
    return pod ->
        pod.editSpec().addToResourceClaims(new PodResourceClaim("gpu", claim, null)).endSpec();
  }

  void addNode(String name, int cards, String memory) {
    String card =
        "{name: gpu-%d, attributes: {gpu.nvidia.com/type: {string: gpu}}, capacity: {gpu.nvidia.com/memory: {value: %s}}}";
    addNode(
        name,
        IntStream.range(0, cards)
            .mapToObj(index -> card.formatted(index, memory))
            .collect(Collectors.joining(", ")));
  }

  void addNode(String name, String devices) {
    cluster.create(ClusterObjects.node(name, "cpu=8"));
    create(
        ResourceSlice.class,
        name,
        "driver: %s, nodeName: %s, pool: {name: %s, generation: 1, resourceSliceCount: 1}, devices: [%s]"
            .formatted(GPU, name, name, devices));
    cluster.awaitReady(name);
  }

  /** With one request, whose {@code exactly} has these fields. */
  void addTemplate(String name, String request) {
    create(ResourceClaimTemplate.class, name, "spec: {%s}".formatted(devicesOf(request)));
  }

  void addClaim(String name, String request) {
    create(ResourceClaim.class, name, devicesOf(request));
  }

  /**
   * Runs the work beside a claim with these opaque parameters, which the test's client cannot read.
   */
  void besideClaimWith(String parameters, Runnable work) {
    String claims =
        "/apis/resource.k8s.io/v1/namespaces/" + cluster.namespace() + "/resourceclaims";
    String claim =
        """
        {"apiVersion": "resource.k8s.io/v1", "kind": "ResourceClaim", "metadata": {"name": "odd"},
         "spec": {"devices": {"config": [{"opaque": {"driver": "acme.io", "parameters": %s}}]}}}
        """;
    assertThat(cluster.client().raw(claims, "POST", claim.formatted(parameters))).contains("uid");
    try {
      work.run();
    } finally {
      cluster.client().raw(claims + "/odd", "DELETE", null);
    }
  }

  List<ResourceClaim> claims() {
    return cluster.client().resources(ResourceClaim.class).list().getItems();
  }

  /** Those with an allocation, or with the finalizer that goes with one. */
  List<ResourceClaim> heldClaims() {
    return claims().stream()
        .filter(
            claim -> claim.getStatus().getAllocation() != null || !claim.getFinalizers().isEmpty())
        .toList();
  }

  List<String> allocatedNames() {
    return claims().stream()
        .map(claim -> claim.getStatus().getAllocation())
        .filter(Objects::nonNull)
        .flatMap(allocation -> allocation.getDevices().getResults().stream())
        .map(DeviceRequestAllocationResult::getDevice)
        .toList();
  }

  private static String devicesOf(String request) {
    return "devices: {requests: [{name: gpu, exactly: {%s}}]}".formatted(request);
  }

  private <T extends HasMetadata> void create(Class<T> kind, String name, String spec) {
    String yaml = "metadata: {name: %s}\nspec: {%s}".formatted(name, spec);
    cluster.create(cluster.client().getKubernetesSerialization().unmarshal(yaml, kind));
  }
}
