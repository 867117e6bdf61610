package io.merapi.translate;

import static io.merapi.translate.Manifests.node;
import static io.merapi.translate.Manifests.pod;
import static io.merapi.translate.Manifests.resident;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeRulesTest {
  private static final String AFFINITY =
      "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [%s]}}}";

  private final World world =
      new World(
          node("a", "gpu: h100, links: '18'"),
          node("b", "gpu: a100, links: '12'"),
          node("c", "links: many"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {key: gpu, operator: In, values: [h100, a100]}              | a b
          {key: gpu, operator: NotIn, values: [h100]}                 | b c
          {key: gpu, operator: Exists}                                | a b
          {key: gpu, operator: DoesNotExist}                          | c
          {key: links, operator: Gt, values: ['12']}                  | a
          {key: links, operator: Gt, values: ['9']}                   | a b
          {key: links, operator: Lt, values: ['18']}                  | b
          {key: links, operator: Lt, values: [few]}                   | ''
          {key: absent, operator: Lt, values: ['1']}                  | ''
          {key: gpu, operator: Resembles, values: [h100]}             | ''
          {key: gpu, operator: Exists}, {key: links, operator: Lt, values: ['13']} | b
          """)
  void allExpressionsOfATermMustHold(String expressions, String nodes) {
    world.put(pod(AFFINITY.formatted("{matchExpressions: [%s]}".formatted(expressions))));
    assertThat(world.fittingNodes()).isEqualTo(nodes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {matchFields: [{key: metadata.name, operator: In, values: [b]}]}    | b
          {matchFields: [{key: metadata.name, operator: NotIn, values: [b]}]} | a c
          {matchFields: [{key: metadata.name, operator: NotIn, values: [b]}], matchExpressions: [{key: gpu, operator: Exists}]} | a
          {matchFields: [{key: metadata.name, operator: In, values: [b]}]}, {matchExpressions: [{key: gpu, operator: DoesNotExist}]} | b c
          {}, {matchFields: [{key: metadata.name, operator: In, values: [a]}]} | a
          {} | ''
          '' | ''
          """)
  void oneTermIsEnoughAndAnEmptyOneMatchesNothing(String terms, String nodes) {
    assertThat(world.put(pod(AFFINITY.formatted(terms))).fittingNodes()).isEqualTo(nodes);
  }

  @Test
  void theNodeSelectorMustHoldBesideTheAffinity() {
    String affinity = AFFINITY.formatted("{matchExpressions: [{key: gpu, operator: Exists}]}");
    world.put(pod("nodeSelector: {links: '12'}, " + affinity));
    assertThat(world.fittingNodes()).isEqualTo("b");
  }

  @Test
  void aRelabelledNodeIsJudgedAgain() {
    world.put(pod("nodeSelector: {gpu: h100}"), node("a", ""), node("c", "gpu: h100"));
    assertThat(world.fittingNodes()).isEqualTo("c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                                     | preferring
          {operator: Exists}                                     | cordoned evicting preferring reserved
          {operator: Exists, effect: NoSchedule}                 | cordoned preferring reserved
          {key: team, operator: Exists}                          | evicting preferring reserved
          {key: team, value: speech}                             | preferring reserved
          {key: team, operator: Equal}                           | evicting preferring
          {key: team, value: speech, effect: NoExecute}          | preferring
          {key: node.kubernetes.io/unschedulable, operator: Exists} | cordoned preferring
          """)
  void taintsAndCordonsNeedAToleration(String tolerations, String nodes) {
    World tainted =
        new World(
            node("reserved", "", "taints: [{key: team, value: speech, effect: NoSchedule}]"),
            node("evicting", "", "taints: [{key: team, effect: NoExecute}]"),
            node("preferring", "", "taints: [{key: team, effect: PreferNoSchedule}]"),
            node("cordoned", "", "unschedulable: true"),
            pod("tolerations: [%s]".formatted(tolerations)));
    assertThat(tainted.fittingNodes()).isEqualTo(nodes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          containers: [{ports: [{hostPort: 80}]}]                             | c
          containers: [{ports: [{hostPort: 80, protocol: UDP}]}]              | a b c
          containers: [{ports: [{hostPort: 80, hostIP: 10.0.0.1}]}]           | c
          containers: [{ports: [{hostPort: 80, hostIP: 10.0.0.2}]}]           | b c
          containers: [{ports: [{containerPort: 80}]}]                        | a b c
          initContainers: [{ports: [{hostPort: 80}]}]                         | a b c
          initContainers: [{ports: [{hostPort: 80}], restartPolicy: Always}]  | c
          hostNetwork: true, containers: [{ports: [{containerPort: 80, hostPort: 80}]}] | c
          """)
  void hostPortsClashByProtocolAndAddressWhileTheirContainersRun(String spec, String nodes) {
    world.put(
        resident("web", "other", "a", "", "containers: [{ports: [{hostPort: 80, protocol: TCP}]}]"),
        resident(
            "proxy",
            "other",
            "b",
            "",
            "initContainers: [{restartPolicy: Always, ports: [{hostPort: 80, hostIP: 10.0.0.1}]}]"),
        resident("setup", "other", "c", "", "initContainers: [{ports: [{hostPort: 80}]}]"),
        pod(spec));
    assertThat(world.fittingNodes()).isEqualTo(nodes);
  }

  @Test
  void likePodsHaveEqualShapes() {
    String spec =
        "nodeSelector: {gpu: h100}, tolerations: [{operator: Exists}], "
            + AFFINITY.formatted("{matchExpressions: [{key: gpu, operator: Exists}]}");
    assertThat(world.put(pod("one", "", spec)).lastPod().shape())
        .isEqualTo(world.put(pod("two", "", spec)).lastPod().shape());
  }
}
