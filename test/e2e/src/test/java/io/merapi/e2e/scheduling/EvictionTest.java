package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.e2e.fixture.Workloads.WORKLOAD;
import static io.merapi.e2e.fixture.Workloads.priorityClass;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Reconfiguration;
import io.merapi.e2e.fixture.Workloads;
import io.merapi.kube.MergePatch;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnSandbox
class EvictionTest {
  private static final String HALF_NODE = "nvidia.com/gpu=4";
  private static final String RECLAIMS = "volcano_eviction_transactions_total{action=\"reclaim\"}";
  private static final String REFUSALS = "merapi_eviction_refusals_total";

  private final Cluster cluster;

  EvictionTest(Cluster cluster) {
    this.cluster = cluster;
    cluster.create(
        List.of(priorityClass("low", 1), priorityClass("middle", 2), priorityClass("high", 3)));
  }

  @Test
  void aQueueReclaimsWholeGangsUpToItsWeightsShareAndNoFurther() {
    cluster.create(nodes("host", 3, GPU_NODE));
    cluster.create(List.of(queue("heavy", 2, ""), queue("light", 1, "")));
    List<String> borrowers = List.of("one", "two", "three");
    borrowers.forEach(name -> run(pair(name).queue("light")));
    double reclaims = metric(RECLAIMS);

    cluster.submit(Gang.named("owed").queue("heavy").pods(2, WHOLE_NODE));
    cluster.awaitRunning("owed", 2);
    cluster.submit(Gang.named("greedy").queue("heavy").pods(1, WHOLE_NODE));
    cluster.awaitWaiting("greedy", "nvidia.com/gpu");

    assertThat(borrowers).map(name -> cluster.pods(name).size()).containsExactlyInAnyOrder(0, 0, 2);
    String victim = evicted().getFirst();
    cluster.awaitEvent(victim + "-0", "Evict", "evicted for", "/owed");
    cluster.awaitEvent(victim, "Evict", "2 pods evicted for", "/owed");
    cluster.awaitEvent("owed", "Evict", "2 pods of " + cluster.namespace() + "/" + victim);
    assertThat(metric(RECLAIMS)).isEqualTo(reclaims + 1);
    assertThat(List.of(gpusOfHeavy("request"), gpusOfHeavy("deserved")))
        .containsExactly(24_000.0, 16_000.0);
    assertThat(metric("volcano_queue_share{queue_name=\"heavy\"}")).isEqualTo(1);
  }

  @Test
  void aGangThatItsBudgetCoversOnlyInPartIsSparedUntilTheBudgetAllowsAll() {
    cluster.create(nodes("host", 2, GPU_NODE));
    run(pair("guarded").priorityClass("low"));
    run(pair("plain").priorityClass("middle"));
    PodDisruptionBudget budget = cluster.create(budgetOfOneAvailable("guarded"));
    eventually(() ->
        assertThat(cluster.client().resource(budget).require().getStatus().getDisruptionsAllowed())
            .isEqualTo(1));

    run(urgent("first"));
    cluster.submit(urgent("second"));
    cluster.awaitWaiting("second", "nvidia.com/gpu");
    assertThat(evicted()).containsExactly("plain");

    MergePatch.of(budget).set(0, "spec", "minAvailable").apply(cluster.client());
    cluster.awaitRunning("second", 1);
    assertThat(evicted()).containsExactly("plain", "guarded");
  }

  @Test
  void aRefusalOfOneMemberLeavesItsGangWholeAndAnotherVictimIsTaken() {
    cluster.create(nodes("host", 2, GPU_NODE));
    run(pair("guarded").priorityClass("low"));
    run(pair("plain").priorityClass("middle"));
    forbidEvicting("guarded-1");
    double refusals = metric(REFUSALS);

    run(urgent("urgent"));

    assertThat(evicted()).containsExactly("plain");
    cluster.awaitEvent("urgent", "EvictionRefused", "guarded-1", "forbidden by the test");
    assertThat(metric(REFUSALS)).isGreaterThan(refusals);
  }

  @Test
  void theRoomOfAVictimThatLingersIsKeptForTheWinner() {
    cluster.create(nodes("host", 1, GPU_NODE));
    run(
        Gang.named("slow")
            .priorityClass("low")
            .pods(1, HALF_NODE)
            .pods(
                1, HALF_NODE, pod -> pod.editMetadata().withFinalizers("test/hold").endMetadata()));
    Pod held = cluster.pod("slow-1");
    try {
      cluster.submit(urgent("urgent"));
      eventually(() -> assertThat(cluster.pods("slow")).hasSize(1));
      cluster.submit(Gang.named("filler").priorityClass("middle").pods(1, HALF_NODE));
      cluster.awaitWaiting("filler");
      assertThat(cluster.history().bindings()).containsOnly("slow");
    } finally {
      MergePatch.of(held).set(null, "metadata", "finalizers").apply(cluster.client());
    }

    cluster.awaitRunning("urgent", 1);
    assertThat(cluster.history().bindings()).containsExactly("slow", "slow", "urgent");
  }

  @Test
  void nothingIsEvictedWhileTheSwitchIsOffOrAtDryRun() {
    cluster.create(nodes("host", 1, GPU_NODE));
    run(pair("plain").priorityClass("low"));
    try (Reconfiguration configuration = new Reconfiguration(cluster)) {
      configuration.use(withEviction("off"));
      cluster.submit(urgent("urgent"));
      cluster.awaitWaiting("urgent", "nvidia.com/gpu");

      configuration.use(withEviction("dry-run"));
      cluster.awaitEvent("plain-0", "EvictDryRun", "would be evicted for", "/urgent");
      cluster.awaitEvent("urgent", "EvictDryRun", "2 pods of");
      assertThat(evicted()).isEmpty();

      configuration.use(withEviction("on"));
      cluster.awaitRunning("urgent", 1);
      assertThat(evicted()).containsExactly("plain");
    }
  }

  private static Gang pair(String name) {
    return Gang.named(name).pods(2, HALF_NODE);
  }

  private static Gang urgent(String name) {
    return Gang.named(name).priorityClass("high").pods(1, WHOLE_NODE);
  }

  private void run(Gang gang) {
    cluster.submit(gang);
    cluster.awaitRunning(gang.podGroup().getMetadata().getName(), gang.members().size());
  }

  /** The gangs that have lost a pod, in order. */
  private List<String> evicted() {
    return cluster.history().states(Pod.class).stream()
        .filter(Pod::isMarkedForDeletion)
        .map(Workloads::workloadOf)
        .distinct()
        .toList();
  }

  private double metric(String series) {
    return cluster.sandbox().metric(series).orElseThrow();
  }

  private double gpusOfHeavy(String figure) {
    return metric(
        "volcano_queue_%s_scalar_resources{queue_name=\"heavy\",resource=\"nvidia.com/gpu\"}"
            .formatted(figure));
  }

  private static String withEviction(String mode) {
    return """
    actions: enqueue, allocate, preempt
    tiers: [plugins: [name: priority, name: gang]]
    eviction: {mode: "%s"}
    """
        .formatted(mode);
  }

  private static PodDisruptionBudget budgetOfOneAvailable(String gang) {
    return new PodDisruptionBudgetBuilder()
        .withNewMetadata()
        .withName(gang)
        .endMetadata()
        .withNewSpec()
        .withNewMinAvailable(1)
        .withNewSelector()
        .addToMatchLabels(WORKLOAD, gang)
        .endSelector()
        .endSpec()
        .build();
  }

  /** By a rule that the planner cannot see. */
  private void forbidEvicting(String pod) {
    String manifests =
        """
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicy
        metadata: {name: NAMESPACE}
        spec:
          matchConstraints:
            namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NAMESPACE}}
            resourceRules:
              - {apiGroups: [""], apiVersions: [v1], resources: [pods/eviction], operations: [CREATE]}
          validations:
            - {expression: "request.name != 'POD'", message: forbidden by the test}
        ---
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicyBinding
        metadata: {name: NAMESPACE}
        spec: {policyName: NAMESPACE, validationActions: [Deny]}
        """
            .replace("NAMESPACE", cluster.namespace())
            .replace("POD", pod);
    cluster.create(cluster.client().resourceList(manifests).items());
    eventually(() ->
        assertThatThrownBy(() -> cluster.evictByHand(pod, /* dryRun= */ true))
            .hasMessageContaining("forbidden by the test"));
  }
}
