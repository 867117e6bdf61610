package io.merapi.controllers.podgroup;

import static io.merapi.controllers.podgroup.Fixtures.parse;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadTest {
  private static void assertVerdict(
      Workload workload, int asked, Census census, int minimum, String conflict) {
    assertThat(workload.minimum(asked, census)).isEqualTo(minimum);
    if (conflict == null) {
      assertThat(workload.conflict(asked, census)).isEmpty();
    } else {
      assertThat(workload.conflict(asked, census).orElseThrow()).contains(conflict);
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # case                    | size | own | old | old placed | minimum | conflict
          first start               | 4 | 4 | 0 | 0 | 4 |
          rollout begins            | 4 | 1 | 4 | 4 | 1 |
          rollout nears its end     | 4 | 4 | 1 | 1 | 3 |
          old pods are about to go  | 4 | 4 | 0 | 4 | 4 |
          old pods never started    | 4 | 2 | 3 | 0 | 4 | only 2 at a time
          too few replicas          | 3 | 3 | 0 | 0 | 4 | replicas is only 3
          """)
  void deploymentsGangSpansItsReplicaSets(
      String name, int size, int own, int old, int oldPlaced, int minimum, String conflict) {
    Members members = new Members(_ -> true);
    IntStream.range(0, oldPlaced)
        .forEach(index -> members.update(null, Fixtures.pod("p" + index, Stage.PLACED, Map.of())));
    Deployment deployment =
        parse(
            """
            spec: {replicas: %d, strategy: {rollingUpdate: {maxSurge: 20%%, maxUnavailable: 1}}}
            """
                .formatted(size),
            Deployment.class);
    Workload workload =
        Workloads.of(
            parse("spec: {replicas: %d}".formatted(own), ReplicaSet.class),
            deployment,
            List.of(
                parse(
                    "metadata: {uid: owner}\nspec: {replicas: %d}".formatted(old),
                    ReplicaSet.class)),
            members);
    assertVerdict(workload, 4, new Census(null, own, 0, 0, 0), minimum, conflict);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # case                  | parallelism | completions | status | succeeded pods | minimum | conflict
          first start             | 4 | 4    |                        | 0 | 4 |
          finished pods remain    | 4 | 5    | succeeded: 4           | 4 | 4 |
          finished pods are gone  | 4 | 5    | succeeded: 4           | 0 | 1 |
          some of them are gone   | 4 | 6    | succeeded: 4           | 1 | 3 |
          indexes failed for good | 4 | 5    | failedIndexes: "0,2-4" | 0 | 1 |
          no more pods are made   | 4 | null | succeeded: 3           | 0 | 1 |
          too little parallelism  | 2 | 8    |                        | 0 | 4 | parallelism is only 2
          too few completions     | 4 | 3    |                        | 0 | 4 | completions is only 3
          """)
  void jobDoesNotWaitForFinishedPartners(
      String name,
      int parallelism,
      String completions,
      String status,
      int succeededPods,
      int minimum,
      String conflict) {
    Job job =
        parse(
            "spec: {parallelism: %d, completions: %s}\nstatus: {%s}"
                .formatted(parallelism, completions, requireNonNullElse(status, "")),
            Job.class);
    assertVerdict(
        Workloads.of(job), 4, new Census(null, 1, 0, 0, succeededPods), minimum, conflict);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # case           | size | own | step | old | conflict
          first start      | 4 | 4 | 1 | 0 |
          one at a time    | 4 | 1 | 1 | 4 | needs all 4 new pods at once
          full surge       | 4 | 4 | 4 | 4 |
          too few replicas | 3 | 1 | 1 | 3 | replicas is only 3
          """)
  void aRevisionWithAHardTopologyStartsWhole(
      String name, int size, int own, int step, int old, String conflict) {
    assertVerdict(
        new Workload.Revision(own, size, step, old, old).confined(),
        4,
        new Census(null, own, 0, 0, 0),
        4,
        conflict);
  }

  @Test
  void anOldRevisionWithAHardTopologyNeedsOnlyTheReplicasThatItHasLeft() {
    Workload old = new Workload.Revision(3, 4, 2, 2, 0).confined();
    assertThat(old.minimum(4, new Census(null, 3, 2, 0, 0))).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({
    "Parallel, 3,",
    "Parallel, 2, replicas is only 2",
    "OrderedReady, 3, use podManagementPolicy Parallel"
  })
  void statefulSetMustMakeItsPodsAtOnce(String policy, int replicas, String conflict) {
    StatefulSet set =
        parse(
            "spec: {podManagementPolicy: %s, replicas: %d}".formatted(policy, replicas),
            StatefulSet.class);
    assertVerdict(Workloads.of(set), 3, Census.EMPTY, 3, conflict);
  }

  @ParameterizedTest
  @CsvSource({"0,", "2, number of nodes is only 2", "3,"})
  void daemonSetNeedsEnoughNodes(int nodes, String conflict) {
    DaemonSet set = parse("status: {desiredNumberScheduled: %d}".formatted(nodes), DaemonSet.class);
    assertVerdict(Workloads.of(set), 3, Census.EMPTY, 3, conflict);
  }
}
