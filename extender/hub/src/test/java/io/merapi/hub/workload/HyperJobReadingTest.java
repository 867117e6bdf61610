package io.merapi.hub.workload;

import static io.merapi.hub.workload.Samples.hyperJob;
import static io.merapi.hub.workload.Samples.reading;
import static io.merapi.hub.workload.Samples.replicated;
import static io.merapi.hub.workload.Samples.task;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.hub.HubNames;
import io.merapi.api.hub.Part;
import io.merapi.api.training.HyperJobStatus;
import io.merapi.kube.Serialization;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HyperJobReadingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          replicas: 2,                                   | 8 | 8 8
          replicas: 2, splitPolicy: {},                  | 8 | 8 8
          replicas: 2, splitPolicy: {accelerators: 16},  | 8 | 4 4
          replicas: 3, splitPolicy: {accelerators: 20},  | 8 | 3 4 3
          splitPolicy: {accelerators: 8},                | 8 | 4 4
          splitPolicy: {accelerators: 6},                | 8 | 3 3 2
          replicas: 2, splitPolicy: {accelerators: 8},   | 8 | 4 4 4 4
          splitPolicy: {mode: static, accelerators: 64}, | 1 | 32
          """)
  void podsOfTwoGpusAreDealtEqually(String fields, int pods, String sizes) {
    Workload workload = hyperJob("", replicated("trainer", fields, task("worker", pods, 2)));

    assertThat(workload.parts().stream().map(part -> part.replicas().get("worker").toString()))
        .containsExactly(sizes.split(" ", -1));
    assertThat(workload.parts().getFirst().name()).isEqualTo("llm-trainer-0");
  }

  @Test
  void otherTasksGoWithTheFirstPartAndCountInItsShare() {
    String worker =
        task("worker", 7, 8)
            .replace("{name: worker,", "{name: worker, dependsOn: {name: [master]},");
    Workload workload =
        hyperJob(
            "",
            replicated(
                "trainer", "splitPolicy: {accelerators: 32},", task("master", 1, 8), worker));

    assertThat(workload.parts())
        .extracting(Part::replicas)
        .containsExactly(Map.of("master", 1, "worker", 3), Map.of("worker", 4));
    JobSpec second = workload.jobOf(workload.parts().getLast(), workload.parts()).getSpec();
    assertThat(second.minAvailable()).isEqualTo(4);
    assertThat(second.tasks()).singleElement().extracting(TaskSpec::dependsOn).isNull();
  }

  @Test
  void aPartitionIsNeverCut() {
    String worker =
        task("worker", 12, 1)
            .replace(
                "{name: worker,",
                "{name: worker, partitionPolicy: {totalPartitions: 3, partitionSize: 4},");
    Workload workload =
        hyperJob("", replicated("trainer", "splitPolicy: {accelerators: 9},", worker));

    assertThat(workload.parts())
        .extracting(part ->
            workload
                .jobOf(part, workload.parts())
                .getSpec()
                .tasks()
                .getFirst()
                .partitionPolicy()
                .totalPartitions())
        .containsExactly(2, 1);
  }

  @Test
  void mastersAreRankedFirstWhereverTheyStand() {
    Workload workload =
        hyperJob(
            "plugins: {pytorch: ['--port=29500', '--master-addr={pod}.{namespace}.{cluster}']},",
            replicated("many", "replicas: 2,", task("worker", 3, 1)),
            replicated("lead", "", task("master", 1, 1), task("logger", 1, 0)));
    List<Part> parts = workload.parts().stream().map(part -> part.foundIn("east")).toList();

    assertThat(parts)
        .extracting(part -> workload.jobOf(part, parts).getSpec().plugins().get(HubNames.PLUGIN))
        .allMatch(arguments ->
            arguments.containsAll(
                List.of(
                    "--master-addr=llm-lead-0-master-0.lab.east",
                    "--port=29500",
                    "--world-size=7")))
        .extracting(List::getLast)
        .containsExactly(
            "--first-ranks=worker:1", "--first-ranks=worker:4", "--first-ranks=master:0");
    assertThat(workload.anchorAmong(parts)).contains(parts.getLast());
  }

  @Test
  void aMemberThatIsOnlyAskedLearnsNoVariables() {
    Workload workload = Samples.job("", task("worker", 1, 1));
    Part part = workload.parts().getFirst();

    assertThat(Serialization.shared().asJson(workload.outlineOf(part)))
        .contains(Samples.GPU)
        .doesNotContain("secret");
    assertThat(Serialization.shared().asJson(workload.jobOf(part, workload.parts())))
        .contains("secret");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          maxDomains: 0,                      |                                              | spec.maxDomains: must be at least 1
          minAvailable: 3,                    | replicas: 2,                                 | spec.minAvailable: must be from 1 to the number of parts, 2
          plugins: {mpi: []},                 |                                              | spec.plugins.mpi: is unknown
          plugins: {pytorch: [--port=0]},     |                                              | --port must be
          plugins: {pytorch: [--worker=none]},|                                              | no task is named master or none
          plugins: {pytorch: [--master-addr=$x]}, |                                          | --master-addr must be a host
                                              | replicas: 0,                                 | replicas: must be from 1 to 256
                                              | splitPolicy: {accelerators: 9},              | 9 nvidia.com/gpu cannot be made up
                                              | splitPolicy: {accelerators: 1},              | a part needs at least 2 accelerators
                                              | splitPolicy: {accelerators: -4},             | a part needs at least 2 accelerators
                                              | splitPolicy: {mode: auto, accelerators: 0},  | cannot be made up
                                              | replicas: 9, splitPolicy: {accelerators: 8}, | too few pods for 9 parts
                                              | splitPolicy: {acceleratorType: amd.com/gpu}, | no task asks for amd.com/gpu
          """)
  void aFaultNamesItsCause(String ofTheWhole, String ofThePart, String words) {
    HyperJobReading reading =
        reading(
            Objects.toString(ofTheWhole, ""),
            replicated("trainer", Objects.toString(ofThePart, ""), task("worker", 4, 2)));

    assertThat(reading.workload().faultsInWords()).contains(words);
    assertThat(reading.outline().parts()).isEmpty();
  }

  @Test
  void aSplitRefusesAJobPluginThatWouldSeeOnlyOnePart() {
    String split =
        replicated("trainer", "splitPolicy: {accelerators: 2},", task("worker", 4, 1))
            .replace("{tasks:", "{plugins: {mpi: []}, tasks:");

    assertThat(hyperJob("", split).faultsInWords()).contains("mpi would see only one part");
  }

  @Test
  void itSucceedsOnceAllHaveEndedAndEnoughHaveCompleted() {
    Function<String, String> outcome =
        minimum -> {
          Workload workload =
              hyperJob(minimum, replicated("trainer", "replicas: 2,", task("worker", 1, 1)));
          SequencedMap<Part, JobStatus> parts = new LinkedHashMap<>();
          parts.put(
              workload.parts().getFirst(),
              Serialization.shared().unmarshal("state: {phase: Completed}", JobStatus.class));
          parts.put(
              workload.parts().getLast(),
              Serialization.shared().unmarshal("state: {phase: Failed}", JobStatus.class));
          return HyperJobStatuses.of(
                  workload, parts, new Note(Note.DISPATCHED, "sent"), Instant.EPOCH)
              .conditions()
              .getLast()
              .type();
        };

    assertThat(outcome.apply("")).isEqualTo(HyperJobStatus.FAILED);
    assertThat(outcome.apply("minAvailable: 1,")).isEqualTo(HyperJobStatus.COMPLETED);
  }
}
