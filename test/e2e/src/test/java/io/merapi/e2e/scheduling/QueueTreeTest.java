package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.ONE_GPU;
import static io.merapi.sandbox.cluster.Amounts.GPU;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueStatus;
import io.merapi.e2e.fixture.AdmissionOff;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Queues;
import io.merapi.kube.MergePatch;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@OnSandbox
class QueueTreeTest {
  private final Cluster cluster;
  private final Queues queues;

  QueueTreeTest(Cluster cluster) {
    this.cluster = cluster;
    queues = new Queues(cluster);
  }

  @Test
  void anAncestorsLimitHoldsAndTheStatusShowsWhatEachQueueHas() {
    cluster.create(node("host", GPU_NODE));
    queues.create("lab", "capability: {nvidia.com/gpu: 4}");
    try (var _ = new AdmissionOff(cluster)) {
      queues.create("vision", "parent: lab, capability: {nvidia.com/gpu: 6}, reclaimable: false");
    }
    queues.create("speech", "parent: lab");
    cluster.submit(Gang.named("first").queue("vision").pods(3, "cpu=500m,memory=1Gi," + ONE_GPU));
    cluster.awaitRunning("first", 3);

    cluster.submit(Gang.named("second").queue("speech").pods(2, ONE_GPU));
    cluster.submit(Gang.named("huge").queue("speech").pods(1, "cpu=1").minResources(GPU + "=5"));

    cluster.awaitWaiting("second", "queue lab has a capability of 4 with 3 in use");
    Map<String, String> held = Map.of("cpu", "1500m", "memory", "3Gi", GPU, "3", "pods", "3");
    Map<String, String> nothing = Map.of("cpu", "0", "memory", "0");
    awaitStatus("vision", held, 0, 0, 1, 0);
    awaitStatus("lab", held, 0, 0, 0, 0);
    awaitStatus("speech", nothing, 1, 1, 0, 0);

    cluster.finishPods("first");

    cluster.awaitRunning("second", 2);
    awaitStatus("vision", nothing, 0, 0, 0, 1);
  }

  @Test
  void anInconsistentQueueIsToldSoUntilItIsMendedWhileOthersGoOn() {
    cluster.create(node("host", GPU_NODE));
    Queue egg;
    try (var _ = new AdmissionOff(cluster)) {
      queues.create("hen", "parent: egg");
      egg = queues.create("egg", "parent: hen");
      queues.create("orphan", "parent: late");
    }
    Queue greedy =
        queues.create(
            "greedy",
            "guarantee: {resource: {nvidia.com/gpu: 800}}, deserved: {nvidia.com/gpu: 800}");

    awaitFault("hen", "cycle");
    awaitFault("egg", "cycle");
    awaitFault("orphan", "parent late does not exist");
    awaitFault("greedy", "guarantee of 800 nvidia.com/gpu is capped at 8");
    List<String> tenants = List.of(Queue.DEFAULT, "hen", "orphan", "greedy");
    tenants.forEach(name -> cluster.submit(Gang.named(name).queue(name).pods(2, ONE_GPU)));
    tenants.forEach(name -> cluster.awaitRunning(name, 2));

    MergePatch.of(egg).set(null, "spec", "parent").apply(cluster.client());
    queues.create("late", "");
    MergePatch.of(greedy).set(2, "spec", "guarantee", "resource", GPU).apply(cluster.client());

    List.of("hen", "egg", "orphan", "greedy").forEach(this::awaitNoFault);
  }

  @Test
  void eachNodeGroupHasItsOwnLimit() {
    cluster.create(List.of(nodeOfGroup("h200"), nodeOfGroup("a30")));
    Queue team = queue("team", 1, "");
    team.getMetadata()
        .setAnnotations(
            Map.of(
                Names.NODE_GROUP_LIMITS,
                "{\"h200\": {\"nvidia.com/gpu\": \"2\"}, \"a30\": {\"nvidia.com/gpu\": \"3\"}}"));
    cluster.create(team);

    cluster.submit(Gang.named("five").queue("team").pods(5, ONE_GPU));
    assertThat(cluster.awaitRunning("five", 5))
        .containsExactlyInAnyOrder("h200", "h200", "a30", "a30", "a30");
    cluster.submit(Gang.named("sixth").queue("team").pods(1, ONE_GPU));

    cluster.awaitWaiting("sixth", "queue team at its limit of 2 nvidia.com/gpu in node group h200");
  }

  @Test
  void aClusterThatShrinksBelowItsQueuesLimitsServesThemAll() {
    cluster.create(node("host", GPU_NODE));
    Node failing = cluster.create(node("failing", GPU_NODE));
    queues.create(
        "large",
        "capability: {nvidia.com/gpu: 16}, deserved: {nvidia.com/gpu: 12}, guarantee: {resource: {nvidia.com/gpu: 12}}");
    queues.create("small", "capability: {nvidia.com/gpu: 10}");
    cluster.submit(Gang.named("small").queue("small").pods(5, ONE_GPU));
    cluster.awaitWaiting("small", "12 guaranteed to other queues");

    cluster.client().resource(failing).delete();

    awaitFault("large", "guarantee of 12 nvidia.com/gpu is capped at 8");
    cluster.submit(Gang.named("large").queue("large").pods(3, ONE_GPU));
    assertThat(cluster.awaitRunning("small", 5)).containsOnly("host");
    assertThat(cluster.awaitRunning("large", 3)).containsOnly("host");
  }

  private void awaitStatus(
      String queue,
      Map<String, String> allocated,
      int pending,
      int inqueue,
      int running,
      int completed) {
    QueueStatus expected =
        new QueueStatus(
            QueueStatus.State.OPEN, allocated, pending, inqueue, running, 0, completed, null);
    eventually(() -> assertThat(queues.get(queue).getStatus()).as(queue).isEqualTo(expected));
  }

  private void awaitFault(String queue, String words) {
    cluster.awaitEvent(queue, "InconsistentQueue", words);
    eventually(() ->
        assertThat(Metadata.annotations(queues.get(queue)).get(Queue.FAULTS)).contains(words));
  }

  private void awaitNoFault(String queue) {
    eventually(
        () -> assertThat(Metadata.annotations(queues.get(queue))).doesNotContainKey(Queue.FAULTS));
  }

  private static Node nodeOfGroup(String group) {
    return node(group, GPU_NODE)
        .edit()
        .editMetadata()
        .addToLabels("volcano.sh/nodegroup-name", group)
        .endMetadata()
        .build();
  }
}
