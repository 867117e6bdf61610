package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class WireTest {
  private static final VerbServer SERVER = new VerbServer();
  private static final String POD = "'Pod': {'metadata': {}, 'spec': {}}";

  @AfterAll
  static void stop() {
    SERVER.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "{}", "[]", "7", "'text'", "{'Pod':", "{} {}", "<pod/>"})
  void everyVerbRefusesWhatIsNoRequest(String body) {
    for (String verb : List.of("filter", "prioritize", "bind", "preempt")) {
      assertThat(SERVER.post(verb, body).join().statusCode()).as(verb).isEqualTo(400);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          filter     | {'Pod': 'web', 'NodeNames': []}                    | .pod
          filter     | {'Pod': {'spec': {}}, 'NodeNames': []}             | Pod.metadata
          filter     | {'Pod': {'metadata': {}}, 'NodeNames': []}         | Pod.spec
          filter     | {POD}                                              | NodeNames or Nodes
          filter     | {POD, 'NodeNames': 'a'}                            | .nodeNames
          filter     | {POD, 'NodeNames': [{}]}                           | .nodeNames[0]
          filter     | {POD, 'NodeNames': [null]}                         | each of NodeNames
          filter     | {POD, 'Nodes': []}                                 | .nodes
          filter     | {POD, 'Nodes': {'items': [null]}}                  | each of Nodes
          prioritize | {POD, 'Nodes': {'items': [{}]}}                    | metadata
          prioritize | {POD, 'Nodes': {'items': [{'metadata': {}}]}}      | name
          prioritize | {'Pod': {'metadata': {}, 'spec': {'containers': [null]}}, 'NodeNames': []} | requests cannot be read
          prioritize | {'Pod': {'metadata': {}, 'spec': {'overhead': {'cpu': 'plenty'}}}, 'NodeNames': []} | plenty
          prioritize | {'Pod': {'metadata': {}, 'spec': {'overhead': {'cpu': []}}}, 'NodeNames': []} | cpu
          bind       | {'PodName': 'web', 'PodNamespace': 'team', 'Node': 'a'} | PodUID
          bind       | {'PodName': 'web', 'PodNamespace': 'team', 'PodUID': 'u'} | Node
          bind       | {'PodName': '../web', 'PodNamespace': 'team', 'PodUID': 'u', 'Node': 'a'} | PodName is not the name
          bind       | {'PodName': ['web'], 'PodNamespace': 'team', 'PodUID': 'u', 'Node': 'a'} | .podName
          preempt    | {POD, 'NodeNameToMetaVictims': []}                 | .nodeNameToMetaVictims
          preempt    | {POD, 'NodeNameToMetaVictims': {'a': null}}        | victims
          preempt    | {POD, 'NodeNameToMetaVictims': {'a': {'Pods': [{}]}}} | UID
          preempt    | {POD, 'NodeNameToVictims': {'a': {'Pods': [{}]}}}  | metadata
          preempt    | {POD, 'NodeNameToVictims': {'a': {'NumPDBViolations': 'few'}}} | few
          """)
  void aBadFieldIsNamedAndTheEngineLivesOn(String verb, String body, String words) {
    HttpResponse<String> response = SERVER.post(verb, body.replace("POD", POD)).join();
    assertThat(response.body()).contains(words);
    assertThat(response.statusCode()).isEqualTo(400);
    assertThat(SERVER.call("prioritize", "{%s, 'NodeNames': []}".formatted(POD)))
        .isEqualTo(List.of());
  }

  @Test
  void deepNestingIsRefused() {
    String body = "{'Pod': {'future': " + "[".repeat(100_000);
    assertThat(SERVER.post("filter", body).join().statusCode()).isEqualTo(400);
  }

  @ParameterizedTest
  @CsvSource({"filter,16777216", "prioritize,16777216", "preempt,16777216", "bind,65536"})
  void anOversizedRequestIsRefused(String verb, int limit) {
    assertThat(SERVER.post(verb, " ".repeat(limit + 1)).join().statusCode()).isEqualTo(413);
  }

  @Test
  void anUnknownVerbIsNotFound() {
    assertThat(SERVER.post("score", "{}").join().statusCode()).isEqualTo(404);
  }
}
