package io.merapi.translate;

import static io.merapi.translate.Manifests.namespace;
import static io.merapi.translate.Manifests.node;
import static io.merapi.translate.Manifests.pod;
import static io.merapi.translate.Manifests.resident;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodTermsTest {
  private static final String NEAR =
      "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [%s]}}";
  private static final String APART = NEAR.replace("podAffinity", "podAntiAffinity");
  private static final String STORES = "labelSelector: {matchLabels: {app: store}}";

  private final World world =
      new World(
          node("a1", "zone: a, host: a1"),
          node("a2", "zone: a, host: a2"),
          node("b1", "zone: b, host: b1"),
          node("bare", ""),
          namespace("team", ""),
          namespace("shared", "open: 'yes'"),
          resident("ours", "team", "a1", "app: store, version: old", ""),
          resident("theirs", "shared", "b1", "app: store", ""));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          topologyKey: host                                   | a1       | a2 b1 bare
          topologyKey: zone                                   | a1 a2    | b1 bare
          topologyKey: host, namespaces: [shared]             | b1       | a1 a2 bare
          topologyKey: host, namespaceSelector: {}            | a1 b1    | a2 bare
          topologyKey: host, namespaces: [shared], namespaceSelector: {} | a1 b1 | a2 bare
          topologyKey: host, namespaceSelector: {matchLabels: {open: 'yes'}} | b1 | a1 a2 bare
          topologyKey: host, namespaceSelector: {matchLabels: {open: 'yes'}}, namespaces: [team] | a1 b1 | a2 bare
          topologyKey: host, namespaceSelector: {matchLabels: {open: never}} | '' | a1 a2 b1 bare
          """)
  void aTermSelectsByNamespaceAndTopology(String fields, String near, String apart) {
    String term = "{%s, %s}".formatted(STORES, fields);
    assertThat(world.put(pod(NEAR.formatted(term))).fittingNodes()).isEqualTo(near);
    assertThat(world.put(pod(APART.formatted(term))).fittingNodes()).isEqualTo(apart);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {topologyKey: host}                    | a1 a2 b1 bare
          {topologyKey: host, labelSelector: {}} | a2 b1 bare
          """)
  void anAbsentSelectorMatchesNoPodAndAnEmptyOneAll(String term, String nodes) {
    assertThat(world.put(pod(APART.formatted(term))).fittingNodes()).isEqualTo(nodes);
  }

  @Test
  void onePodMustMatchEveryAffinityTerm() {
    String terms =
        "{topologyKey: zone, %s}, {topologyKey: zone, labelSelector: {matchLabels: {disk: fast}}}"
            .formatted(STORES);
    world.put(pod(NEAR.formatted(terms)), resident("cache", "team", "a2", "disk: fast", ""));
    assertThat(world.fittingNodes()).isEmpty();
    world.put(resident("both", "team", "b1", "disk: fast, app: store", ""));
    assertThat(world.fittingNodes()).isEqualTo("b1");
  }

  @Test
  void theFirstOfPodsThatSeekEachOtherGoesToAnyNodeWithTheLabel() {
    String term = "{topologyKey: zone, labelSelector: {matchLabels: {app: ring}}}";
    world.put(pod("first", "app: ring", NEAR.formatted(term)));
    assertThat(world.fittingNodes()).isEqualTo("a1 a2 b1");
  }

  @Test
  void affinityTakesMatchLabelKeysAsTheApiServerMergedThemAndNotFromLaterLabels() {
    String term =
        """
        {topologyKey: host, matchLabelKeys: [version],
         labelSelector: {matchExpressions: [{key: version, operator: In, values: [old]}]}}\
        """;
    world.put(pod("relabelled", "version: new", APART.formatted(term)));
    assertThat(world.fittingNodes()).isEqualTo("a2 b1 bare");
  }

  @Test
  void theAntiAffinityOfABoundPodFollowsNamespaceLabels() {
    String term =
        "{topologyKey: zone, labelSelector: {}, namespaceSelector: {matchLabels: {x: z}}}";
    world.put(resident("loner", "shared", "a2", "", APART.formatted(term)), pod(""));
    assertThat(world.fittingNodes()).isEqualTo("a1 a2 b1 bare");
    assertThat(world.put(namespace("team", "x: z")).fittingNodes()).isEqualTo("b1 bare");
    assertThat(world.put(namespace("team", "")).fittingNodes()).isEqualTo("a1 a2 b1 bare");
  }

  @Test
  void aRelabelledPodStopsAttracting() {
    world.put(pod(NEAR.formatted("{topologyKey: host, %s}".formatted(STORES))));
    assertThat(world.put(resident("ours", "team", "a1", "", "")).fittingNodes()).isEmpty();
  }

  @Test
  void namespacesPodsAndNodesMayArriveInAnyOrder() {
    String term = "{topologyKey: zone, %s, namespaceSelector: {matchLabels: {x: z}}}";
    assertThat(
            World.inEveryOrder(
                node("a1", "zone: a"),
                node("b1", "zone: b"),
                namespace("shared", "x: z"),
                resident("theirs", "shared", "b1", "app: store", ""),
                pod(NEAR.formatted(term.formatted(STORES)))))
        .extracting(World::fittingNodes)
        .containsOnly("b1");
  }

  /** Zones a and b each hold one store of this namespace. Zone c is tainted, and holds none. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          maxSkew: 1                                         | ''                      | ''
          maxSkew: 2                                         | ''                      | a1 a2 b1
          maxSkew: 1, nodeTaintsPolicy: Honor                | ''                      | a1 a2 b1
          maxSkew: 1, nodeTaintsPolicy: Honor, minDomains: 3 | ''                      | ''
          maxSkew: 1, nodeTaintsPolicy: Honor                | tolerations: [{key: t}] | c1
          maxSkew: 1                                         | nodeSelector: {zone: a} | a1 a2
          maxSkew: 1, nodeAffinityPolicy: Ignore             | nodeSelector: {zone: a} | ''
          maxSkew: 1, matchLabelKeys: [version, absent]      | ''                      | a1 a2
          """)
  void spreadCountsTheDomainsThatItsPoliciesAllow(String fields, String spec, String nodes) {
    world.put(
        node("c1", "zone: c", "taints: [{key: t, effect: NoSchedule}]"),
        resident("second", "team", "b1", "app: store, version: new", ""),
        spreading(STORES + ", " + fields, "DoNotSchedule", spec));
    assertThat(world.fittingNodes()).isEqualTo(nodes);
  }

  @Test
  void spreadLeavesOutOtherNamespacesAndTerminatingPods() {
    world.put(spreading(STORES + ", maxSkew: 1", "DoNotSchedule", ""));
    assertThat(world.fittingNodes()).isEqualTo("b1");
    Pod leaving = resident("ours", "team", "a1", "app: store", "");
    leaving.getMetadata().setDeletionTimestamp("2026-01-01T00:00:00Z");
    assertThat(world.put(leaving).fittingNodes()).isEqualTo("a1 a2 b1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          labelSelector: {matchLabels: {app: store}}, maxSkew: 1 | ScheduleAnyway | a1 a2 b1 bare
          labelSelector: {}, maxSkew: 1                          | DoNotSchedule  | a1 a2 b1
          maxSkew: 1                                             | DoNotSchedule  | a1 a2 b1
          """)
  void aSoftOrUnselectiveSpreadCountsNoPod(String fields, String when, String nodes) {
    assertThat(world.put(spreading(fields, when, "")).fittingNodes()).isEqualTo(nodes);
  }

  private static Pod spreading(String fields, String when, String spec) {
    return pod(
        "spreading",
        "app: store, version: new",
        "topologySpreadConstraints: [{topologyKey: zone, whenUnsatisfiable: %s, %s}], %s"
            .formatted(when, fields, spec));
  }
}
