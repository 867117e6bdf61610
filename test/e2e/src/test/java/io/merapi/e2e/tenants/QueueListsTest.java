package io.merapi.e2e.tenants;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.ONE_GPU;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Names;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueAccess;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Queues;
import io.merapi.e2e.fixture.Workloads;
import io.merapi.kube.MergePatch;
import org.junit.jupiter.api.Test;

@OnSandbox
class QueueListsTest {
  private final Cluster cluster;
  private final Queues queues;
  private final String notListed;

  QueueListsTest(Cluster cluster) {
    this.cluster = cluster;
    queues = new Queues(cluster);
    notListed = "does not list namespace " + cluster.namespace();
  }

  @Test
  void admissionRefusesAJobAndAMoveIntoTheQueue() {
    createLab("another");
    KubernetesClient editor =
        new Tenant(cluster, "editor").with("volcano-editor").onceItMay("get", "pods").client();
    PodGroup group = editor.resource(Gang.named("train").pods(1, "").podGroup()).create();

    var job = Jobs.named(cluster, "train").task("worker", 1, "").with("queue: lab").build();
    eventually(() -> assertThat(Refusal.of(editor, job)).contains(notListed));
    assertThatThrownBy(() -> MergePatch.of(group).set("lab", "spec", "queue").apply(editor))
        .hasMessageContaining(notListed);
    assertThatThrownBy(() -> list("team-*")).hasMessageContaining("is not a name");
  }

  /** No webhook sees the queue of an automatic PodGroup. */
  @Test
  void theSchedulerHoldsAPodUntilItIsListedAndThenOnlyRepairsItsGroup() {
    cluster.create(node("gpu", GPU_NODE));
    createLab("another");
    queues.create("unit", "parent: lab");
    var deployment =
        Workloads.deployment(2, inUnit("serve", ONE_GPU))
            .editMetadata()
            .addToAnnotations(Names.GROUP_MIN_MEMBER, "2");
    cluster.create(deployment.endMetadata().build());
    cluster.awaitPodsWaiting("serve", 2, "queue lab, which is above queue unit, " + notListed);

    list("another, " + cluster.namespace());
    cluster.awaitRunning("serve", 2);

    list("another");
    // It fits no node, and its reason shows when the scheduler has seen the narrowed list.
    cluster.create(inUnit("probe", "nvidia.com/gpu=9").build());
    cluster.awaitPodsWaiting("probe", 1, notListed);
    assertThat(cluster.nodesOf("serve")).hasSize(2);

    cluster.client().resource(cluster.pods("serve").getFirst()).withGracePeriod(0).delete();
    cluster.awaitRunning("serve", 2);

    cluster.client().apps().deployments().withName("serve").scale(3);
    cluster.awaitPodsWaiting("serve", 1, notListed);
  }

  private static PodBuilder inUnit(String name, String resources) {
    return Workloads.pod(name, resources)
        .editMetadata()
        .addToAnnotations(Names.QUEUE_NAME, "unit")
        .endMetadata();
  }

  private void createLab(String namespaces) {
    Queue lab = new Queue();
    lab.getMetadata().setName("lab");
    lab.getMetadata().getAnnotations().put(QueueAccess.NAMESPACES, namespaces);
    cluster.create(lab);
  }

  private void list(String namespaces) {
    MergePatch.of(queues.get("lab"))
        .set(namespaces, "metadata", "annotations", QueueAccess.NAMESPACES)
        .apply(cluster.client());
  }
}
