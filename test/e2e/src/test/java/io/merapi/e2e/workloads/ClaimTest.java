package io.merapi.e2e.workloads;

import static io.merapi.e2e.fixture.Cluster.await;
import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.priorityClass;
import static io.merapi.e2e.workloads.ClaimDevices.GPU;
import static io.merapi.e2e.workloads.ClaimDevices.fromTemplate;
import static io.merapi.e2e.workloads.ClaimDevices.sharing;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.NeedsDra;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Provisioner;
import io.merapi.e2e.fixture.Queues;
import io.merapi.e2e.fixture.Volumes;
import io.merapi.kube.MergePatch;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Gangs with ResourceClaims, which the real kube-scheduler allocates. */
@OnSandbox
@NeedsDra
class ClaimTest {
  private static final String ONE_GPU = "deviceClassName: " + GPU;
  private static final String GPUS = "deviceclass/" + GPU;
  // It names a kind that it is not, and is nested deeper than Jackson goes by default.
  private static final String ODD_PARAMETERS =
      "{\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\", \"data\": %s}"
          .formatted("[".repeat(2000) + "]".repeat(2000));

  private final Cluster cluster;
  private final ClaimDevices devices;
  private final Queues queues;

  ClaimTest(Cluster cluster) {
    this.cluster = cluster;
    devices = new ClaimDevices(cluster);
    queues = new Queues(cluster);
  }

  @Test
  void theExampleWaitsForCardsThatItsSelectorAcceptsAndRunsOnThem() throws IOException {
    devices.addNode("small", 8, "40Gi");
    devices.addNode("large-0", 4, "141Gi");
    Manifests.createOurs(cluster, "dra-gang.yaml");
    String group =
        await()
            .until(
                () -> cluster.client().resources(PodGroup.class).list().getItems(),
                all -> !all.isEmpty())
            .getFirst()
            .getMetadata()
            .getName();
    cluster.awaitWaiting(group, GPU);
    assertThat(devices.heldClaims()).isEmpty();

    devices.addNode("large-1", 4, "80Gi");

    eventually(() ->
        assertThat(cluster.client().pods().list().getItems())
            .map(pod -> pod.getSpec().getNodeName())
            .containsExactlyInAnyOrder("large-0", "large-0", "large-1", "large-1"));
    assertThat(devices.heldClaims()).hasSize(4);
  }

  @Test
  void aQueueIsChargedOnceForASharedClaimAndWhatAShareReallyTakes() {
    String memory = "memory.deviceclass/vgpu.merapi.io";
    devices.addNode("whole-0", 2, "80Gi");
    devices.addNode("whole-1", 2, "80Gi");
    devices.addNode(
        "split",
        """
        {name: share, allowMultipleAllocations: true, attributes: {gpu.nvidia.com/type: {string: vgpu}},
         capacity: {memory: {value: 80Gi, requestPolicy: {default: 80Gi, validRange: {min: 4Gi, step: 4Gi}}}}}
        """);
    queues.create("lab", "capability: {%s: 1, %s: 11Gi}".formatted(GPUS, memory));
    devices.addClaim("common", ONE_GPU);
    devices.addTemplate("own", ONE_GPU);
    devices.addTemplate(
        "share", "deviceClassName: vgpu.merapi.io, capacity: {requests: {memory: 3Gi}}");

    cluster.submit(Gang.named("sharers").queue("lab").pods(3, "cpu=1", sharing("common")));
    cluster.submit(Gang.named("shares").queue("lab").pods(2, "cpu=1", fromTemplate("share")));
    assertThat(Set.copyOf(cluster.awaitRunning("sharers", 3))).hasSize(1);
    cluster.awaitRunning("shares", 2);
    eventually(() ->
        assertThat(queues.get("lab").getStatus().allocated())
            .containsEntry(GPUS, "1")
            .containsEntry(memory, "8Gi"));

    cluster.submit(Gang.named("next").queue("lab").pods(1, "cpu=1", fromTemplate("own")));
    cluster.submit(Gang.named("rounded").queue("lab").pods(1, "cpu=1", fromTemplate("share")));
    cluster.awaitWaiting("next", GPUS, "queue lab has a capability of 1");
    cluster.awaitWaiting("rounded", memory, "queue lab has a capability of 11Gi");
    assertThat(devices.heldClaims()).hasSize(3);

    cluster.deletePods("sharers");
    cluster.awaitRunning("next", 1);
  }

  @Test
  void aGangThatFallsThroughGivesItsDevicesBack() {
    devices.addNode("host", 3, "80Gi");
    devices.addTemplate("own", ONE_GPU);
    devices.addClaim("common", ONE_GPU);
    holdAtTheBarrier(
        Gang.named("train")
            .pods(2, "cpu=1", fromTemplate("own"))
            .pods(2, "cpu=1", sharing("common")));
    List<ResourceClaim> held =
        await()
            .until(
                devices::heldClaims,
                claims ->
                    claims.stream()
                            .mapToInt(claim -> claim.getStatus().getReservedFor().size())
                            .sum()
                        == 4);

    cluster.client().pods().withName("train-4").withGracePeriod(0).delete();
    eventually(() -> assertThat(devices.heldClaims()).isEmpty());

    // This is what a crash leaves: nobody has taken the reservations back.
    for (ResourceClaim claim : held) {
      MergePatch.of(claim).set(claim.getStatus(), "status").applyToStatus(cluster.client());
      MergePatch.of(claim)
          .set(claim.getFinalizers(), "metadata", "finalizers")
          .apply(cluster.client());
    }
    eventually(() -> assertThat(devices.heldClaims()).isEmpty());

    cluster.submit(Gang.named("rival").pods(3, "cpu=1", fromTemplate("own")));
    cluster.awaitRunning("rival", 3);
    assertThat(cluster.nodesOf("train")).isEmpty();
  }

  @Test
  void aGangWhoseDeviceIsWithdrawnAtTheBarrierGetsAnotherOnTheSameNode() {
    devices.addNode("host", 2, "80Gi");
    devices.addTemplate("own", ONE_GPU);
    holdAtTheBarrier(Gang.named("train").pods(1, "cpu=1", fromTemplate("own")));
    eventually(() -> assertThat(devices.allocatedNames()).containsExactly("gpu-0"));

    cluster
        .client()
        .resources(ResourceSlice.class)
        .withName("host")
        .accept(slice -> slice.getSpec().getDevices().removeFirst());
    eventually(() -> assertThat(devices.allocatedNames()).containsExactly("gpu-1"));

    new Provisioner(cluster).provision("scratch");
    cluster.awaitRunning("train", 2);
  }

  @Test
  void anEvictionFreesDevicesForAnUrgentGangWhateverAnotherClaimHolds() {
    devices.addNode("host", 4, "80Gi");
    devices.addTemplate("own", ONE_GPU);
    cluster.create(
        List.of(priorityClass("low", 1), priorityClass("middle", 2), priorityClass("high", 3)));
    for (String priority : List.of("low", "middle")) {
      cluster.submit(
          Gang.named(priority).priorityClass(priority).pods(2, "cpu=1", fromTemplate("own")));
      cluster.awaitRunning(priority, 2);
    }

    devices.besideClaimWith(
        ODD_PARAMETERS,
        () -> {
          cluster.submit(
              Gang.named("urgent").priorityClass("high").pods(2, "cpu=1", fromTemplate("own")));
          cluster.awaitRunning("urgent", 2);
        });

    assertThat(cluster.pods("low")).isEmpty();
    assertThat(cluster.nodesOf("middle")).hasSize(2);
  }

  /** Adds a member whose volume is not made, so that the others wait with their devices. */
  private void holdAtTheBarrier(Gang gang) {
    cluster.create(Volumes.waitingForFirstConsumer("local"));
    cluster.create(Volumes.claim("scratch", "local").build());
    cluster.submit(gang.pods(1, "cpu=1", pod -> Volumes.mount(pod, "scratch")));
  }
}
