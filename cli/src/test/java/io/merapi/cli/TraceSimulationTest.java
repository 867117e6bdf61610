package io.merapi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.cli.terminal.Exit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class TraceSimulationTest extends WithFiles {
  /** On four processors, job 3 can pass job 2 only if it is known to be short. */
  private static final String LOG =
      """
      ; MaxNodes: 4
      1  0 -1 100 3 -1 -1 3 100 -1 1 1 1 -1 1 -1 -1 -1
      2 10 -1  50 4 -1 -1 4  50 -1 1 1 1 -1 1 -1 -1 -1
      3 20 -1   5 1 -1 -1 1  %d -1 1 1 1 -1 1 -1 -1 -1
      """;

  private static final String JOBS =
      """
      name,submit,duration,gpus,queue
      wide,0,100,16,research
      small,10,30.5,0.5,serving
      """;

  private static final String NODES =
      """
      sn,cpu_milli,memory_mib,gpu,model
      one,32000,65536,1,A10
      two,32000,65536,2,A100
      """;

  private static final String PODS =
      "name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,creation_time,deletion_time,scheduled_time\n";

  @Test
  void aShortJobIsBackfilledAsUnderEasy() {
    JsonNode figures =
        figures(
            "--trace",
            file("log.swf", LOG.formatted(60)),
            "--node-count",
            "4",
            "--compare",
            "easy",
            "--compare",
            "fcfs");

    assertThat(figures.get("meanWaitSeconds").asDouble()).isEqualTo(30);
    assertThat(figures.get("maxWaitSeconds").asDouble()).isEqualTo(90);
    assertThat(figures.get("meanBoundedSlowdown").asDouble()).isEqualTo(1.6);
    assertThat(figures.get("comparedWith").values())
        .map(each -> each.get("meanWaitSeconds").asDouble())
        .containsExactly(30.0, 73.3);
  }

  @Test
  void easyBackfillsALongJobOnANodeThatTheFirstInLineDoesNotNeed() {
    // The node that is freed first is also the tightest.
    String jobs =
        """
        submit,duration,gpus
        0,100,7
        0,1000,6
        1,100,8
        2,1000,1
        """;

    JsonNode figures =
        figures(
            "--trace",
            file("jobs.csv", jobs),
            "--node-count",
            "2",
            "--estimates",
            "exact",
            "--compare",
            "easy");

    assertThat(figures.at("/comparedWith/0/meanWaitSeconds").asDouble()).isEqualTo(24.8);
    assertThat(
            simulate("--trace", file("jobs.csv", jobs), "--node-count", "2", "--compare", "easy")
                .err())
        .contains("easy is the same as fcfs");
  }

  @Test
  void timesMayHaveThreeDecimalsOrCapitalUnits() {
    String log = file("log.swf", "1 0 -1 123.456 1 -1 -1 1 -1 -1\n");
    String jobs = file("jobs.csv", "submit,duration,gpus\n0,1H30M,1\n");

    assertThat(figures("--trace", log, "--node-count", "1").get("makespanSeconds").asInt())
        .isEqualTo(123);
    assertThat(figures("--trace", jobs, "--node-count", "1").get("makespanSeconds").asInt())
        .isEqualTo(5_400);
  }

  @Test
  void theEngineGoesByTheRequestedTimeAndNotTheTrueOne() {
    String log = file("log.swf", LOG.formatted(500));

    assertThat(figures("--trace", log, "--node-count", "4").get("maxWaitSeconds").asDouble())
        .isEqualTo(130);
    assertThat(
            figures("--trace", log, "--node-count", "4", "--estimates", "exact")
                .get("maxWaitSeconds")
                .asDouble())
        .isEqualTo(90);
  }

  @Test
  void unusableRowsAreCountedAndAJobThatCanNeverStartSaysWhy() {
    String log =
        file(
            "log.swf",
            LOG.formatted(60)
                + "4 30 -1 -1 1 -1 -1 1 9 -1 5 1 1 -1 1 -1 -1 -1\n5 30 -1 9 5 -1 -1 5 9 -1 1 1 1 -1 1 -1 -1 -1\n");

    Run run = simulate("--trace", log, "--node-count", "4");

    assertThat(run.err()).contains("log.swf: left out 1 row with no run time");
    assertThat(run.out()).contains("job-5: the gang needs");
    assertThat(figures("--trace", log, "--node-count", "4").get("unusableRows").asInt())
        .isEqualTo(1);
  }

  @Test
  void aLogMayBePackedOrSavedByASpreadsheet() throws IOException {
    JsonNode plain = figures("--trace", file("log.swf", LOG.formatted(60)), "--node-count", "4");
    var packed = new ByteArrayOutputStream();
    try (var gzip = new GZIPOutputStream(packed)) {
      gzip.write(LOG.formatted(60).getBytes(StandardCharsets.UTF_8));
    }
    String sheet = "\uFEFFOur log;;\r\n;;;\r\n" + LOG.formatted(60).replaceAll(" +", ";");

    assertThat(figures("--trace", file("log.gz", packed.toByteArray()), "--node-count", "4"))
        .isEqualTo(plain);
    assertThat(figures("--trace", file("log.csv", sheet), "--node-count", "4")).isEqualTo(plain);
  }

  @Test
  void aTableOfJobsGivesTheSameHoweverItIsSaved() {
    JsonNode plain = figures("--trace", file("jobs.csv", JOBS), "--node-count", "2");
    String saved =
        "\uFEFFJobs of May;;;;\r\n\r\nQueue;Num GPU;DURATION;Submit time;Job\r\nresearch;16;100;0;wide\r\n;;;;\r\nserving;0,5;30,5;10;small\r\n";

    // The second queue reclaims its share, and the wide job starts over once the small one ends.
    assertThat(plain.get("maxWaitSeconds").asDouble()).isEqualTo(40.5);
    assertThat(figures("--trace", file("saved.csv", saved), "--node-count", "2")).isEqualTo(plain);
    assertThat(
            figures(
                "--trace",
                file("wide.csv", saved.getBytes(StandardCharsets.UTF_16LE)),
                "--node-count",
                "2"))
        .isEqualTo(plain);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          submit,duration,gpus/0,soon,1 | jobs.csv, line 2: duration "soon" is not a number
          submit;duration;gpus//0;1,500;1 | line 3: duration "1,500" could be read in two ways
          submit;duration;gpus/0;1.500;0,5 | line 2: duration "1.500" could be read in two ways
          submit,duration,gpus/0,1,NaN | it has no usable job; 1 rows of unknown size
          submit,duration,gpus/0,1 | it has no usable job; 1 rows of unknown size
          submit,duration,gpus/0,1,1.5 | line 2: gpus "1.5" is neither
          submit,duration,gpus/0,1,000,1 | line 2: it has 4 fields, and the header has 3
          submit,gpus/0,1 | line 1: there is no column duration
          submit,duration,gpus,num_gpu/0,1,1,1 | the columns gpus and num_gpu say the same
          submit,duration,gpus/0,-1,1 | it has no usable job; 1 rows with no duration
          a,b/1,2 | it is not in the Standard Workload Format
          1 0 -1 9 1 -1 -1 1 9 -1/2 0 -1 9 | line 2: it has 4 fields, where 10 are expected
          name,cpu_milli,memory_mib,num_gpu,gpu_milli/a,1,1,1,500 | only with --inflate
          """)
  void aFaultIsGivenWithItsPlace(String text, String complaint) {
    simulate("--trace", file("jobs.csv", text.replace('/', '\n')), "--node-count", "2")
        .failed(Exit.BAD_INPUT, complaint);
  }

  @Test
  void sharesOfTwoCardsNeverAddUpAndModelsAreKept() {
    String pods =
        PODS
            + """
            a,1000,1,1,600,A100,0,100,0
            b,1000,1,1,600,A100,0,100,0
            c,1000,1,1,600,A100,0,10,0
            d,1000,1,2,1000,A10,0,10,0
            """;

    JsonNode figures =
        figures("--nodes", file("nodes.csv", NODES), "--trace", file("pods.csv", pods));

    assertThat(figures.get("maxWaitSeconds").asDouble()).isEqualTo(100);
    assertThat(figures.get("neverStarted").findValuesAsString("name")).containsExactly("d");
  }

  @Test
  void aRowOfSumsIsNotTakenForANode() {
    String nodes = file("nodes.csv", NODES + "Total,64000,131072,3,\n");

    simulate("--nodes", nodes, "--trace", file("jobs.csv", JOBS))
        .failed(Exit.BAD_INPUT, "nodes.csv, line 4: sn \"Total\" names a sum");
  }

  @Test
  void inflationOffersPodsUntilTheTargetAndDropsThoseThatDoNotFit() {
    JsonNode figures =
        figures(
            "--nodes",
            file("nodes.csv", NODES),
            "--trace",
            file("pods.csv", PODS + "a,1000,1,1,400,,,,"),
            "--inflate",
            "1.2",
            "--compare",
            "best-fit");

    assertThat(figures.get("jobs").asInt()).isEqualTo(9);
    assertThat(figures.get("jobsStarted").asInt()).isEqualTo(6);
    assertThat(figures.findValues("gpuAllocationPercent"))
        .map(JsonNode::asDouble)
        .containsExactly(80.0, 80.0);
  }

  @Test
  void theReportIsOnePageInWhichNamesStayText() throws IOException {
    Path report = folder.resolve("report.html");

    figures(
        "--trace",
        file("jobs.csv", JOBS.replace("wide", "<script>wide")),
        "--node-count",
        "2",
        "--report",
        report.toString());

    assertThat(Files.readString(report))
        .contains(
            "&lt;script&gt;wide, queue research, 2 pods, 16.0 GPUs",
            "<th scope=row>9 to 16</th>",
            "<polyline")
        .doesNotContain("<script", "src=", "href=");
  }
}
