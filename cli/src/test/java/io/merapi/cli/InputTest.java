package io.merapi.cli;

import static io.merapi.cli.ScriptedServer.JOBS;
import static io.merapi.cli.ScriptedServer.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.cli.terminal.Exit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class InputTest extends WithServer {
  private static final String CONTAINER = "/spec/tasks/0/template/spec/containers/0";

  private Run given(String input, String line) {
    return Run.of(server.variables(), input, line.split(" "));
  }

  @Test
  void aJobFromFlagsHasVolcanosDefaults() {
    assertThat(server.run("vcctl job run -N a").succeeded()).isEqualTo("run job a successfully\n");

    assertThat(server.last().line()).isEqualTo("POST " + JOBS);
    assertThat(server.last().json())
        .isEqualTo(
            JsonMapper.shared()
                .readTree(
                    json(
                        """
                        apiVersion: batch.volcano.sh/v1alpha1
                        kind: Job
                        metadata: {name: a}
                        spec:
                          schedulerName: volcano
                          minAvailable: 1
                          tasks:
                          - name: default0
                            replicas: 1
                            template:
                              metadata: {name: a, labels: {job.volcano.sh: a}}
                              spec:
                                restartPolicy: Never
                                containers:
                                - name: a
                                  image: busybox
                                  imagePullPolicy: IfNotPresent
                                  resources: {requests: {cpu: 1000m, memory: 100Mi}, limits: {cpu: 1000m, memory: 100Mi}}
                        """)));
  }

  @Test
  void vsubSwapsTwoFlagsReadsItsVariablesAndSplitsItsCommand() {
    Map<String, String> variables = server.variables();
    variables.putAll(
        Map.of(
            "VOLCANO_DEFAULT_IMAGE",
            "mine",
            "VOLCANO_SCHEDULER_NAME",
            "own",
            "VOLCANO_DEFAULT_JOB_NAMESPACE",
            "usual"));

    Run.of(
            variables,
            "",
            "vsub",
            "-n",
            "a",
            "-c",
            "sh  -c 'echo \"$HOME\\n\"' a\\ b \"\" x#y # note")
        .succeeded();
    JsonNode job = server.last().json();
    Run.of(variables, "", "vsub", "-n", "a", "-N", "other", "-i", "given").succeeded();

    assertThat(job.at(CONTAINER + "/command"))
        .extracting(JsonNode::asString)
        .containsExactly("sh", "-c", "echo \"$HOME\\n\"", "a b", "", "x#y");
    assertThat(job.toString()).contains("\"image\":\"mine\"", "\"schedulerName\":\"own\"");
    assertThat(server.last().body()).contains("\"image\":\"given\"");
    assertThat(server.lines())
        .extracting(line -> line.split("/")[5])
        .containsExactly("usual", "other");
  }

  @Test
  void filesKeepEveryFieldAndOneBadObjectStopsNoOther() {
    server.raw("POST " + JOBS, 409, json("{message: it exists}"));

    Run run =
        given(
            """
            metadata: {name: taken}
            ---
            {apiVersion: batch/v1, kind: Job, metadata: {name: foreign}}
            ---
            kind: List
            items:
            - metadata: {name: kept, namespace: lab, resourceVersion: '7', labels: {version: 1.10}}
              spec: {future: {mode: 0644}, env: [{name: A, value: 1}], limits: {cpu: 0.5}}
            """,
            "vcctl job run -f -");

    assertThat(run.out()).isEqualTo("run job kept successfully\n");
    assertThat(run.err())
        .hasLineCount(2)
        .contains("it exists", "document 2 of the standard input: it is a Job of batch/v1");
    assertThat(run.exit()).isEqualTo(Exit.BAD_INPUT);
    assertThat(server.last().line()).contains("/lab/");
    assertThat(server.last().body())
        .isEqualTo(
            json(
                """
                {apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: kept, namespace: lab, labels: {version: '1.10'}},
                 spec: {future: {mode: 420}, env: [{name: A, value: '1'}], limits: {cpu: '0.5'}}}
                """));
  }

  @Test
  void nothingIsSentFromADamagedFileOrToAnotherNamespace() {
    given("metadata: {name: a}\n---\nmetadata: [", "vcctl jobflow create -f -")
        .failed(Exit.BAD_INPUT, "line 3");
    given("# nothing", "vcctl jobtemplate create -f -")
        .failed(Exit.BAD_INPUT, "holds no JobTemplate");
    given("metadata: {name: a, namespace: x}", "vcctl job run -n y -f -")
        .failed(Exit.BAD_INPUT, "namespace x, but --namespace is y");
    given("metadata: {generateName: a}", "vcctl jobflow delete -f -")
        .failed(Exit.BAD_INPUT, "cannot be a name");

    assertThat(server.requests).isEmpty();
  }

  @Test
  void flagsThatAFileOverridesAreToldOf() {
    assertThat(given("metadata: {name: a}", "vcctl job run b -r 3 -f -").err())
        .contains("no effect: --name, --replicas");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "vcctl job run | give the name of the job",
        "vcctl job run -f absent.yaml | cannot read absent.yaml: there is no such file",
        "vcctl job run a -R cpu | is not RESOURCE=AMOUNT",
        "vcctl job run a -L memory=1GB | --limits: memory: \"1GB\" is not a quantity",
        "vcctl job run a -m 2 | --min must be from 0 to --replicas",
        "vcctl job run a -r two | 'two' is not an int",
        "vsub -n a -c 'echo | does not close",
        "vsub -n a -c caf\uFFFD | not UTF-8",
        "vcctl job delete | give the name",
        "vcctl job delete .. | cannot be a name",
        "vcctl job delete a --namespace= | cannot be a name",
        "vcctl job delete -N a b | not both a and b",
        "vcctl job list -o xml | xml",
        "vcctl job list --colour | see vcctl job list --help",
        "vcctl job lsit | lsit",
        "vcctl jbo list | jbo",
        "vcctl job wait a --for Done | is none of Pending",
        "vcctl job wait a --timeout 5 | is not a duration",
        "vcctl job logs a -f -p | nothing to --follow",
        "vcctl queue create -w 0 | --weight from 1 to 65535",
        "vcctl queue operate -n a -a update | --weight",
        "vcctl queue operate -n a | open, close or update",
        "vcctl queue create --name= | give the name of the queue",
        "vcctl queue delete | give the name of the queue",
        "vcctl jobflow create | --file",
        "vcctl completion fish | bash and zsh"
      })
  void aMistakeIsOneLineAndSendsNothing(String line, String message) {
    server.run(line).failed(Exit.BAD_INPUT, message);

    assertThat(server.requests).isEmpty();
  }

  @Test
  void helpAndCompletionNeedNoCluster() throws Exception {
    assertThat(Run.of(Map.of(), "", "vcctl").succeeded())
        .contains("jobflow", "jobtemplate", "queue", "pod");
    assertThat(Run.of(Map.of(), "", "vcctl", "help", "job", "run").succeeded())
        .contains("-N, --name=", "-L, --limits=");
    assertThat(Run.of(Map.of(), "", "vresume", "-h").succeeded())
        .contains("Usage: vresume", "-n, --name=");
    assertThat(Run.of(Map.of(), "", "vcctl", "version").succeeded())
        .startsWith("API Version: v1alpha1\nVersion: ");

    Path script =
        Files.writeString(
            folder.resolve("completion"),
            Run.of(Map.of(), "", "vcctl", "completion", "bash").succeeded());
    String typing =
        "source $0; COMP_WORDS=(vcctl job list --sel); COMP_LINE=${COMP_WORDS[*]}; COMP_CWORD=3; _complete_vcctl; echo $COMPREPLY; complete -p vsub";
    Process bash = new ProcessBuilder("bash", "-c", typing, script.toString()).start();
    assertThat(bash.inputReader().lines())
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("--selector"),
            line -> assertThat(line).contains("_complete_vsub"));
  }

  @Test
  void severalCreatedJobsArePrintedAsAList() {
    assertThat(
            given("metadata: {name: a}\n---\nmetadata: {name: b}", "vcctl job run -f - -o yaml")
                .succeeded())
        .startsWith("apiVersion: v1\nitems:\n")
        .containsSubsequence("name: a", "name: b", "kind: List");
  }

  @ParameterizedTest
  @CsvSource({
    "vcctl jobtemplate delete a --force, no effect: --force",
    "vcctl job run a -o wide, prints no table",
    "vcctl job view a --no-headers, prints no table",
    "vjobs -n a -A -q lab, 'no effect: --all-namespaces, --queue'"
  })
  void aFlagWithoutEffectIsToldOf(String line, String message) {
    assertThat(server.run(line).err()).contains(message);
  }
}
