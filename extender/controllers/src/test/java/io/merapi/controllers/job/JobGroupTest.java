package io.merapi.controllers.job;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.batch.JobNames;
import io.merapi.api.scheduling.SubGroupPolicy;
import org.junit.jupiter.api.Test;

class JobGroupTest {
  @Test
  void minResourcesTakeTheTasksMinimumsAndThenTheHighestPriority() {
    World world =
        new World(
                """
                minAvailable: 4
                tasks:
                  - name: low
                    replicas: 4
                    minAvailable: 1
                    template: {spec: {priorityClassName: a, containers: [{name: main, resources: {requests: {cpu: 100m}, limits: {cpu: 1, memory: 1Gi}}}]}}
                  - name: high
                    replicas: 4
                    minAvailable: 1
                    template: {spec: {priorityClassName: longer, containers: [{name: main, resources: {limits: {nvidia.com/gpu: 8}}}]}}
                """,
                Integer.MAX_VALUE)
            .settle();

    assertThat(world.groupSpec().minResources())
        .containsOnly(
            entry("pods", "4"),
            entry("count/pods", "4"),
            entry("cpu", "100m"),
            entry("requests.cpu", "100m"),
            entry("limits.cpu", "1"),
            entry("memory", "1Gi"),
            entry("requests.memory", "1Gi"),
            entry("limits.memory", "1Gi"),
            entry("nvidia.com/gpu", "24"),
            entry("requests.nvidia.com/gpu", "24"));
    assertThat(world.created).startsWith("high0", "low0");
  }

  @Test
  void partitionsBecomeSubGroupsUntilOneCanNoLongerBeWhole() {
    World world =
        new World(
                """
                runningEstimate: 1h
                tasks:
                  - {name: w, replicas: 4, partitionPolicy: {totalPartitions: 2, partitionSize: 2, minPartitions: 1, networkTopology: {highestTierAllowed: 1}}}
                """,
                Integer.MAX_VALUE)
            .run();
    assertThat(world.groupSpec().subGroupPolicy())
        .singleElement()
        .returns(2, SubGroupPolicy::subGroupSize)
        .returns(1, SubGroupPolicy::minSubGroups);
    assertThat(world.pod("w3").getMetadata().getLabels()).containsEntry(JobNames.PARTITION_ID, "1");
    assertThat(Metadata.annotations(requireNonNull(world.group)))
        .containsEntry(Names.RUNNING_ESTIMATE, "1h");

    world.end("w0", 0).delete("w0").settle();

    assertThat(world.groupSpec().subGroupPolicy())
        .singleElement()
        .returns(1, SubGroupPolicy::subGroupSize)
        .returns(1L, policy -> policy.networkTopology().highestTierAllowed());
  }
}
