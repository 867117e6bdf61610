package io.merapi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.cli.terminal.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The way through the API server's proxy, and the tables. The sandbox has no such proxy. */
class InsightTest extends WithServer {
  private static final String ANNOUNCEMENT =
      "GET /api/v1/namespaces/kube-public/configmaps/merapi-volcano";
  private static final String PROXY =
      " /api/v1/namespaces/system/services/https:dash:dashboard/proxy/api/v1/";
  private static final String OVERVIEW =
      """
      {user: me, hidden: [], hyperNodes: [{name: rack, tier: 1, parent: null}], waiting: [],
       jobs: [{namespace: lab, name: "train\\e[2J"}],
       queues: [{name: lab, parent: root, weight: 2, share: 1.5, gpus: 3.5, running: 1, waiting: 2,
                 resources: [{name: nvidia.com/gpu, allocated: 3, deserved: 2, limit: 8}]},
                {name: root, parent: null, weight: 1, gpus: 3.5}],
       nodes: [{name: n1, hyperNode: rack, inService: true, model: H100, gpus: 9, gpusUsed: 4.5,
                whole: [{job: 0, gpus: 3}, {job: null, gpus: 1}],
                cards: [{uuid: GPU-1, model: A100, memory: 40960, healthy: false, shares: [{job: 0, memory: 20480, profile: 3g.20gb}]}]}]}
      """;

  @Test
  void theTablesShowTheTreesAndNoControlCharacter() {
    announce("").on("GET" + PROXY + "overview", OVERVIEW);

    assertThat(server.run("vcctl top queues --no-headers").out())
        .matches("root .*\n  lab +2 +3.5 +2 +8 +0 +0Gi +150% +1 +2\n");
    assertThat(server.run("vcctl top gpus").out())
        .containsPattern("n1 +whole +H100 +4/8 +Ready +lab/train \\[2J \\(3\\), <other> \\(1\\)")
        .containsPattern("n1 +GPU-1 +A100 +20480/40960Mi +Sick +lab/train \\[2J \\(3g.20gb\\)");
    assertThat(server.run("vcctl topology --nodes").out())
        .containsPattern("\nrack +1 +1 +0 +4.5/9 .*\n  n1 +node ");
    assertThat(server.last().headers().getFirst("X-Merapi-Token")).isEqualTo("secret");
  }

  @Test
  void aHiddenKindIsAFailureAndNoEmptyTable() {
    announce("").on("GET" + PROXY + "overview", "{user: me, hidden: [nodes]}");

    assertThat(server.run("vcctl top nodes"))
        .isEqualTo(new Run(Exit.FAILED, "", "vcctl: user me may not list nodes\n"));
  }

  @Test
  void usageIsAddedUpAndItsNamesStayTextInASpreadsheet() {
    announce("")
        .on(
            "GET" + PROXY + "usage",
            """
            {from: A, to: B, warnings: [], rows: [
              {queue: q, namespace: a, model: '=HYPERLINK("x",1)', ownedGpuHours: 1, borrowedGpuHours: 2, lostGpuHours: 0.5},
              {queue: q, namespace: b, model: '=HYPERLINK("x",1)', ownedGpuHours: 4, borrowedGpuHours: 0, lostGpuHours: 0}]}
            """);

    assertThat(server.run("vcctl usage --since 7d --by model -o csv").out())
        .isEqualTo(
            """
            from,to,model,total_gpu_hours,owned_gpu_hours,borrowed_gpu_hours,lost_gpu_hours
            A,B,"'=HYPERLINK(""x"",1)",7.0000,5.0000,2.0000,0.5000
            """);
    assertThat(server.last().line()).contains("from=2026-02-23T01:03:05Z");
  }

  @Test
  void aPreviewSendsThePodsOfAJobWithoutTheirSecretsAndCreatesNothing() throws IOException {
    announce("")
        .on(
            "POST" + PROXY + "preview",
            "{queue: default, start: {podsByNode: {n1: 2}}, waitingPods: 3}");
    Path job =
        Files.writeString(
            folder.resolve("job.yaml"),
            """
            apiVersion: batch.volcano.sh/v1alpha1
            kind: Job
            metadata: {name: train}
            spec:
              minAvailable: 2
              tasks: [{name: worker, replicas: 3, template: {spec: {containers: [{name: main, env: [{name: KEY, value: hush}]}]}}}]
            """);

    Run run = server.run("vcctl explain -n lab -f " + job);

    assertThat(run.out())
        .contains("lab/train would start now.", "n1 (2 pods)", "1 pod beyond its minimum");
    assertThat(server.last().json().path("pods")).hasSize(3);
    assertThat(server.last().body()).doesNotContain("hush");
    assertThat(server.lines())
        .filteredOn(line -> line.startsWith("POST"))
        .containsExactly("POST" + PROXY + "preview");
  }

  @Test
  void aUserWithNoTokenBorrowsTheViewersOrIsToldWhatToDo() throws IOException {
    server.configure("certificate-authority: ca.crt", "username: me, password: word");
    announce("")
        .on("GET" + PROXY + "overview", OVERVIEW)
        .on(
            "POST /api/v1/namespaces/system/serviceaccounts/viewer/token",
            "{kind: TokenRequest, status: {token: borrowed}}")
        .raw(
            "POST /api/v1/namespaces/system/serviceaccounts/viewer/token",
            403,
            "{\"message\": \"forbidden\"}");

    assertThat(server.run("vcctl top nodes").exit()).isEqualTo(Exit.DONE);
    assertThat(server.last().headers().getFirst("X-Merapi-Token")).isEqualTo("borrowed");
    assertThat(server.run("vcctl top nodes").err()).contains("set VCCTL_TOKEN");
  }

  @Test
  void noTokenIsSentInTheClearOrWhereOnlyAConfigMapSays() {
    announce("https://dashboard.invalid").on("GET" + PROXY + "overview", OVERVIEW);
    Map<String, String> variables = server.variables();
    variables.put("VCCTL_DASHBOARD_URL", "http://dashboard.invalid");

    assertThat(server.run("vcctl top nodes").exit()).isEqualTo(Exit.DONE);
    assertThat(Run.of(variables, "", "vcctl", "top", "nodes").err())
        .contains("a token is sent only by HTTPS or on loopback");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          explain job                         | give a kind and a name
          explain deployment web              | cannot explain a deployment
          top pods                            | give queues, nodes or gpus
          usage --from yesterday              | --from must be a date
          usage --since 1h --from 2027-01-01  | not both
          usage --from 2027-02-01 --to 2027-01-01 | must start before it ends
          """)
  void badInputIsRefusedBeforeAnyCall(String words, String complaint) {
    Run run = server.run("vcctl " + words);

    assertThat(run.exit()).isEqualTo(Exit.BAD_INPUT);
    assertThat(run.err()).contains(complaint);
    assertThat(server.requests).isEmpty();
  }

  private ScriptedServer announce(String url) {
    return server.on(
        ANNOUNCEMENT,
        "{kind: ConfigMap, data: {namespace: system, service: dash, viewer: viewer, schedulerNames: volcano, url: '%s'}}"
            .formatted(url));
  }
}
