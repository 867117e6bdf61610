package io.merapi.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Jobs;
import org.junit.jupiter.api.Test;

/** Only a real kubelet has logs. */
@OnRealNode
class JobLogsTest {
  @Test
  void logsAreFollowedFromBeforeThePodsStartUntilTheJobEnds(Cluster cluster) {
    Container greeter =
        Pods.container(Pods.MAIN, "", "sh", "-c", "echo hello from $HOSTNAME; sleep 1; echo bye")
            .build();
    Jobs.named(cluster, "greet")
        .task("each", 2, "", "{}", pod -> pod.editSpec().withContainers(greeter).endSpec())
        .submit();

    assertThat(logs(cluster, "--follow").lines())
        .containsExactlyInAnyOrder(
            "[greet-each-0] hello from greet-each-0",
            "[greet-each-0] bye",
            "[greet-each-1] hello from greet-each-1",
            "[greet-each-1] bye");
    assertThat(logs(cluster, "--pod=each-1")).isEqualTo("hello from greet-each-1\nbye\n");
  }

  private static String logs(Cluster cluster, String flag) {
    return Command.run(
            "bin/vcctl",
            "job",
            "logs",
            "greet",
            flag,
            "-n",
            cluster.namespace(),
            "-k",
            cluster.sandbox().kubeconfig())
        .succeeded();
  }
}
