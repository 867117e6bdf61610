package io.merapi.e2e.tenants;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.ONE_GPU;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumingThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodResourceClaim;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MatchResourcesBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBinding;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Workloads;
import io.merapi.sandbox.Kubernetes;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@OnSandbox
class GpuBypassTest {
  private static final String OTHER_SCHEDULER =
      "a pod that asks for GPUs must go through a queue: set spec.schedulerName to volcano";

  private final Cluster cluster;

  GpuBypassTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void aPodWithGpusOrClaimsMustGoThroughAQueue() {
    install("exemptNamespaces=null");
    KubernetesClient tenant =
        new Tenant(cluster, "tenant").with("edit").onceItMay("create", "pods").client();
    eventually(() -> assertThat(Refusal.of(tenant, stray(ONE_GPU))).contains(OTHER_SCHEDULER));

    Pod withSidecar = stray("cpu=1");
    var sidecar = stray(ONE_GPU).getSpec().getContainers().getFirst().edit().withName("sidecar");
    withSidecar.getSpec().setInitContainers(List.of(sidecar.build()));
    assertThat(
            List.of(
                withSidecar,
                stray("volcano.sh/vgpu-number=1"),
                stray("nvidia.com/mig-1g.10gb=1"),
                stray("amd.com/gpu=2")))
        .allSatisfy(pod -> assertThat(Refusal.of(tenant, pod)).contains(OTHER_SCHEDULER));

    Pod pinned = pod(ONE_GPU).editSpec().withNodeName("gpu").endSpec().build();
    assertThat(Refusal.of(tenant, pinned)).contains("leave spec.nodeName out");

    Pod withClaim = stray("");
    withClaim.getSpec().setResourceClaims(List.of(new PodResourceClaim("card", "card", null)));
    // Without DRA, the API server drops the claim.
    assumingThat(
        Kubernetes.hasDra(),
        () ->
            assertThat(Refusal.of(tenant, withClaim))
                .contains("has ResourceClaims must go through a queue"));

    assertThat(
            List.of(
                pod(ONE_GPU).build(),
                pod("").editSpec().withNodeName("gpu").endSpec().build(),
                stray(""),
                stray("cpu=1,rdma/hca=1,nvidia.com/gpu=0")))
        .allSatisfy(pod -> assertThat(Refusal.of(tenant, pod)).isEmpty());
  }

  @Test
  void anExemptNamespaceIsLeftAlone() {
    install("exemptNamespaces={default}");
    KubernetesClient client = cluster.client();
    eventually(() -> assertThat(Refusal.of(client, stray(ONE_GPU))).contains(OTHER_SCHEDULER));

    Pod exempt =
        stray(ONE_GPU).edit().editMetadata().withNamespace("default").endMetadata().build();

    assertThat(Refusal.of(cluster.sandbox().client(), exempt)).isEmpty();
  }

  /** For this test's pods alone, as a policy stays in force for a moment after its deletion. */
  private void install(String value) {
    String values = "tenants.refuseGpuBypass.enabled=true,tenants.refuseGpuBypass." + value;
    for (HasMetadata object : Rendering.of(cluster, values, "gpu-bypass-policy.yaml")) {
      if (object instanceof ValidatingAdmissionPolicyBinding binding) {
        var own = new LabelSelector(List.of(), Map.of(Workloads.WORKLOAD, cluster.namespace()));
        binding
            .getSpec()
            .setMatchResources(new MatchResourcesBuilder().withObjectSelector(own).build());
      }
      cluster.create(object);
    }
  }

  private PodBuilder pod(String resources) {
    return Workloads.pod(cluster.namespace(), resources);
  }

  private Pod stray(String resources) {
    return pod(resources).editSpec().withSchedulerName("default-scheduler").endSpec().build();
  }
}
