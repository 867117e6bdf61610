package io.merapi.server;

import static io.merapi.server.VerbServer.node;
import static io.merapi.server.VerbServer.parse;
import static io.merapi.server.VerbServer.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.engine.spec.PodRef;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Field names are spelt as in k8s.io/kube-scheduler/extender/v1. */
@Timeout(60)
class VerbsTest {
  private static final String LARGE = pod("large", "volcano", 8, "");
  private static final String SMALL = pod("small", "volcano", 4, "");
  private static final String GUEST = pod("guest", "default-scheduler", 1, "");
  private static final String BY_NAME = "{'Pod': %s, 'Nodes': null, 'NodeNames': ['a', 'b', 'c']}";
  private static final String BIND =
      "{'PodName': '%s', 'PodNamespace': 'team', 'PodUID': 'uid-%s', 'Node': '%s'}";

  private final VerbServer server = new VerbServer();

  /** The gang fits in one way only: large on a, and small on b. */
  @BeforeEach
  void addNodes() {
    List.of(node("a", 8), node("b", 4), node("c", 2)).forEach(node -> server.put(Node.class, node));
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void filterPassesOnlyThePlannedNode() {
    submitGang();
    assertThat(server.call("filter", BY_NAME.formatted(SMALL)))
        .isEqualTo(
            parse("{'NodeNames': ['b'], 'FailedNodes': {}, 'FailedAndUnresolvableNodes': {}}"));
  }

  @Test
  void filterAnswersWholeNodesWithWholeNodes() {
    submitGang();
    String planned =
        """
        {'apiVersion': 'v1', 'kind': 'Node', 'metadata': {'name': 'b', 'labels': {'rack': 'r1'}},
         'status': {'allocatable': {'memory': '16Gi', 'cpu': '3900m'}, 'future': 1}}\
        """;
    String request =
        "{'Pod': %s, 'Nodes': {'metadata': {}, 'items': [%s, %s]}, 'NodeNames': null}"
            .formatted(SMALL, node("a", 8), planned);
    assertThat(server.call("filter", request))
        .isEqualTo(
            parse(
                "{'Nodes': {'items': [%s]}, 'FailedNodes': {}, 'FailedAndUnresolvableNodes': {}}"
                    .formatted(planned)));
  }

  @Test
  void filterRefusesAnUnplannedPodAndExplainsAHundredNodesAtMost() {
    String names =
        IntStream.range(0, 5000).mapToObj("'n%d'"::formatted).collect(Collectors.joining(","));
    Map<?, ?> answer =
        (Map<?, ?>) server.call("filter", "{'Pod': %s, 'NodeNames': [%s]}".formatted(SMALL, names));
    assertThat(answer.get("NodeNames")).isEqualTo(List.of());
    assertThat(((Map<?, ?>) answer.get("FailedAndUnresolvableNodes")).values())
        .hasSize(100)
        .allMatch("merapi: the pod has not been seen yet"::equals);
  }

  @Test
  void filterKeepsAGuestOffPlannedRoom() {
    submitGang();
    assertThat(server.call("filter", BY_NAME.formatted(GUEST)))
        .isEqualTo(
            parse(
                """
                {'NodeNames': ['c'], 'FailedAndUnresolvableNodes': {},
                 'FailedNodes': {'a': 'merapi: the room is planned for a gang',
                                 'b': 'merapi: the room is planned for a gang'}}\
                """));
  }

  @Test
  void prioritizeScoresFullerNodesHigherInEitherFormAndLetterCase() {
    Object scores = parse("[{'Host': 'a', 'Score': 6}, {'Host': 'c', 'Score': 8}]");
    assertThat(server.call("prioritize", "{'pod': %s, 'nodenames': ['a', 'c']}".formatted(GUEST)))
        .isEqualTo(scores);
    String whole = "{'Pod': %s, 'Nodes': {'items': [%s, %s]}}";
    assertThat(server.call("prioritize", whole.formatted(GUEST, node("a", 8), node("c", 2))))
        .isEqualTo(scores);
  }

  @Test
  void bindAnswersOnceTheWholeGangHasArrived() {
    submitGang();
    CompletableFuture<String> held = holdLarge();
    assertThat(server.bindings).isEmpty();

    assertThat(server.call("bind", BIND.formatted("small", "small", "b")))
        .isEqualTo(Map.of("Error", ""));
    assertThat(held.join()).isEqualTo("{\"Error\":\"\"}");
    assertThat(server.bindings).isEqualTo(Map.of("large", "a", "small", "b"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          small  | small   | c | merapi: the pod is not planned for node c
          small  | earlier | b | merapi: the pod is gone
          absent | absent  | b | merapi: the pod is gone
          """)
  void bindRefusesWhatWasNotPlanned(String name, String uid, String node, String error) {
    submitGang();
    assertThat(server.call("bind", BIND.formatted(name, uid, node)))
        .isEqualTo(Map.of("Error", error));
    assertThat(server.bindings).isEmpty();
  }

  @Test
  void aHeldCallEndsWhenItsCallerLeaves() {
    submitGang();
    assertThat(holdLarge()).isNotDone();
    assertThat(server.hangUpOn(new PodRef("uid-large", "team", "large")))
        .contains("the caller has left");
  }

  @Test
  void bindTakesAGuestAtOnceAndPassesAFailureOn() {
    server.put(Pod.class, GUEST);
    assertThat(server.call("bind", BIND.formatted("guest", "guest", "c")))
        .isEqualTo(Map.of("Error", ""));
    assertThat(server.call("bind", BIND.formatted("guest", "guest", "a")))
        .isEqualTo(Map.of("Error", "merapi: it is already bound to c"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          NodeNameToMetaVictims | {'UID': '%s'}
          NodeNameToVictims     | {'metadata': {'uid': '%s'}}
          """)
  void preemptVetoesVictimsThatWouldBreakAGang(String field, String victim) {
    server.put(Pod.class, pod("large", "volcano", 8, "a"));
    server.put(Pod.class, pod("small", "volcano", 4, "b"));
    String victims =
        "{'a': {'Pods': [%s]}, 'c': {'Pods': [%s], 'NumPDBViolations': 2}}"
            .formatted(victim.formatted("uid-large"), victim.formatted("uid-other"));
    String request = "{'Pod': %s, '%s': %s}";
    assertThat(server.call("preempt", request.formatted(GUEST, field, victims)))
        .isEqualTo(
            parse(
                "{'NodeNameToMetaVictims': {'c': {'Pods': [{'UID': 'uid-other'}], 'NumPDBViolations': 2}}}"));
    assertThat(server.call("preempt", request.formatted(SMALL, field, victims)))
        .isEqualTo(parse("{'NodeNameToMetaVictims': {}}"));
  }

  /** Whichever of two calls for one pod comes first is replaced, which shows the other is held. */
  private CompletableFuture<String> holdLarge() {
    String request = BIND.formatted("large", "large", "a");
    var one = server.post("bind", request).thenApply(HttpResponse::body);
    var other = server.post("bind", request).thenApply(HttpResponse::body);
    assertThat(one.applyToEither(other, body -> body).join()).contains("a later call");
    return one.isDone() ? other : one;
  }

  private void submitGang() {
    server.put(Pod.class, LARGE);
    server.put(Pod.class, SMALL);
  }
}
