package io.merapi.e2e.scheduling;

import static io.merapi.api.bus.Command.CLOSE_QUEUE;
import static io.merapi.api.bus.Command.OPEN_QUEUE;
import static io.merapi.api.scheduling.QueueStatus.State.CLOSED;
import static io.merapi.api.scheduling.QueueStatus.State.CLOSING;
import static io.merapi.api.scheduling.QueueStatus.State.OPEN;
import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.Metadata;
import io.merapi.api.bus.Command;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueStatus.State;
import io.merapi.e2e.fixture.AdmissionOff;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Queues;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.kube.MergePatch;
import io.merapi.sandbox.Component;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnSandbox
class QueueCommandTest {
  private static final String CRD = "manifests/merapi/crds/bus.volcano.sh_commands.yaml";
  private static final String FREEZE =
      """
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: freeze}
      spec:
        matchConstraints:
          resourceRules:
            - apiGroups: [scheduling.volcano.sh]
              apiVersions: ["*"]
              operations: [UPDATE]
              resources: [queues/status]
        validations:
          - {expression: "!has(object.metadata.labels) || !('frozen' in object.metadata.labels)", message: it is frozen}
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: freeze}
      spec: {policyName: freeze, validationActions: [Deny]}
      """;

  private final Cluster cluster;
  private final Queues queues;

  QueueCommandTest(Cluster cluster) {
    this.cluster = cluster;
    queues = new Queues(cluster);
  }

  @Test
  void childrenCloseAndReopenWithTheirParent() {
    cluster.create(node("host", "cpu=8"));
    queues.create("lab", "");
    List.of("busy", "idle", "retired").forEach(name -> queues.create(name, "parent: lab"));
    cluster.submit(Gang.named("running").queue("busy").pods(1, "cpu=1"));
    cluster.awaitRunning("running", 1);
    queues.awaitState(OPEN, "lab", "busy", "idle", "retired");

    queues.command(CLOSE_QUEUE, "retired");
    queues.command(CLOSE_QUEUE, "lab");
    queues.command(OPEN_QUEUE, "idle");

    cluster.awaitEvent("idle", "CommandRefused", "queue lab above it is closed");
    queues.awaitState(CLOSED, "lab", "idle", "retired");
    queues.awaitState(CLOSING, "busy");
    assertThat(Metadata.annotation(queues.get("idle"), Queue.CLOSED_BY_PARENT)).contains("true");
    try (var _ = new AdmissionOff(cluster)) {
      cluster.submit(Gang.named("late").queue("idle").pods(1, "cpu=1"));
    }
    cluster.awaitWaiting("late", "is closed");
    cluster.client().resources(PodGroup.class).withName("running").delete();
    queues.awaitState(CLOSED, "busy");

    queues.command(OPEN_QUEUE, "lab");

    queues.awaitState(OPEN, "lab", "busy", "idle");
    cluster.awaitRunning("late", 1);
    assertThat(queues.get("retired").getStatus().state()).isEqualTo(CLOSED);
    assertThat(waitingCommands()).isEmpty();
  }

  @Test
  void aBadCommandIsRefusedAndOneForAnotherKindLeftAlone() {
    String foreign =
        queues.command(
            "AbortJob",
            new Command.Target("training.example.com/v1", "Job", "train", "any", null, null));
    String root = queues.command(CLOSE_QUEUE, Queue.ROOT);
    String missing = queues.command(CLOSE_QUEUE, "missing");
    String unknown = queues.command("DrainQueue", Queue.DEFAULT);

    cluster.awaitEvent(root, "CommandRefused", "root cannot be closed");
    cluster.awaitEvent(missing, "CommandRefused", "for queue missing", "no such queue");
    cluster.awaitEvent(unknown, "CommandRefused", "DrainQueue", "must be OpenQueue, CloseQueue");
    assertThat(waitingCommands()).containsExactly(foreign);
    queues.awaitState(OPEN, Queue.ROOT, Queue.DEFAULT);
  }

  @Test
  void aCommandThatCannotBeWrittenIsKeptAndHoldsBackOnlyItsOwnBranch() {
    Queue frozen = queues.create("frozen", "");
    queues.create("below", "parent: frozen");
    queues.create("beside", "");
    queues.awaitState(OPEN, "frozen", "below", "beside");
    List<HasMetadata> policy = cluster.client().getKubernetesSerialization().unmarshal(FREEZE);
    cluster.create(policy);
    MergePatch.of(frozen).set("yes", "metadata", "labels", "frozen").apply(cluster.client());
    eventually(() ->
        assertThatThrownBy(() -> MergePatch.of(frozen).applyToStatus(cluster.client()))
            .hasMessageContaining("it is frozen"));

    String stuck = queues.command(CLOSE_QUEUE, "frozen");
    String behind = queues.command(OPEN_QUEUE, "below");
    queues.command(CLOSE_QUEUE, "beside");

    cluster.awaitEvent(stuck, "CommandDelayed", "it is frozen");
    queues.awaitState(CLOSED, "beside");
    eventually(() -> assertThat(waitingCommands()).containsOnly(stuck, behind));
    MergePatch.of(frozen).set(null, "metadata", "labels", "frozen").apply(cluster.client());
    cluster.awaitEvent(behind, "CommandRefused", "queue frozen above it is closed");
    queues.awaitState(CLOSED, "frozen", "below");
  }

  @Test
  void theExtenderStartsWithoutTheCrdAndTheNextServesTheBacklogInOrder() {
    Sandbox sandbox = cluster.sandbox();
    sandbox.kill(Component.EXTENDER);
    sandbox.kubectl("delete", "--filename", CRD).succeeded();
    try {
      sandbox.start(Component.EXTENDER);
      assertThat(sandbox.log(Component.EXTENDER)).contains("not serve commands.bus.volcano.sh");
      List.of("ends-open", "ends-closed").forEach(name -> queues.create(name, ""));
      queues.awaitState(OPEN, "ends-open", "ends-closed");
    } finally {
      sandbox.kill(Component.EXTENDER);
      sandbox.kubectl("create", "--filename", CRD).succeeded();
      sandbox.kubectl("wait", "--for=condition=Established", "--filename", CRD).succeeded();
    }
    for (int round = 0; round < 5; round++) {
      List.of(CLOSE_QUEUE, OPEN_QUEUE).forEach(action -> queues.command(action, "ends-open"));
      List.of(OPEN_QUEUE, CLOSE_QUEUE).forEach(action -> queues.command(action, "ends-closed"));
    }

    sandbox.start(Component.EXTENDER);

    eventually(() -> assertThat(waitingCommands()).isEmpty());
    assertThat(statesOf("ends-open")).hasSize(11).endsWith(CLOSED, OPEN);
    assertThat(statesOf("ends-closed")).hasSize(10).endsWith(OPEN, CLOSED);
  }

  private List<String> waitingCommands() {
    return cluster.client().resources(Command.class).list().getItems().stream()
        .map(command -> command.getMetadata().getName())
        .toList();
  }

  /** The states that a queue has passed through. */
  private List<State> statesOf(String name) {
    List<State> states = new ArrayList<>();
    for (Queue queue : cluster.history().states(Queue.class)) {
      State state = queue.getStatus().state();
      if (queue.getMetadata().getName().equals(name)
          && state != null
          && (states.isEmpty() || states.getLast() != state)) {
        states.add(state);
      }
    }
    return states;
  }
}
