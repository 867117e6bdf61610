package io.merapi.sandbox.simulator;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Metadata;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.WorkQueue;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps annotated nodes Ready, and runs the pods that are bound to them. */
public final class Simulator {
  public static final String NODE_ANNOTATION = "kwok.x-k8s.io/node";
  public static final String FAKE = "fake";
  public static final String DURATION = "merapi.io/sim-duration";
  public static final String EXIT_CODE = "merapi.io/sim-exit-code";

  /** Printed once every existing node and pod is known. */
  public static final String READY = "Simulating nodes";

  private static final int WORKERS = 16;

  private Simulator() {}

  /** Runs until the process ends. */
  public static void run(KubernetesClient client) throws InterruptedException {
    Watches watches = new Watches(client);
    Watch<Node> nodes = watches.of(Node.class);
    PodRunner runner = new PodRunner(client, nodes, watches.of(Pod.class));
    WorkQueue<String> work =
        new WorkQueue<>(
            "nodes", name -> simulated(nodes, name).ifPresent(node -> mend(client, node)));
    nodes.listen((before, after) -> {
      if (after != null && isSimulated(after)) {
        work.add(Watch.key(after));
        if (!isSimulated(before)) {
          runner.adopt(Watch.key(after));
        }
      }
    });
    watches.start();
    work.start(WORKERS);
    runner.start(WORKERS);
    System.out.println(READY);
    Thread.currentThread().join();
  }

  static Optional<Node> simulated(Watch<Node> nodes, String name) {
    return nodes.get(name).filter(Simulator::isSimulated);
  }

  private static boolean isSimulated(@Nullable Node node) {
    return node != null && FAKE.equals(Metadata.annotations(node).get(NODE_ANNOTATION));
  }

  private static void mend(KubernetesClient client, Node node) {
    var status = NodeStatuses.mend(node.getStatus(), Instant.now());
    MergePatch<Node> patch = MergePatch.of(node).change(node.getStatus(), status, "status");
    if (!patch.isEmpty()) {
      patch.ifUnchanged().applyToStatus(client);
    }
  }
}
