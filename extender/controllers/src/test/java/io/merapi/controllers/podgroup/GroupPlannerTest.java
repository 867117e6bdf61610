package io.merapi.controllers.podgroup;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.scheduling.NetworkTopology;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GroupPlannerTest {
  private final Map<String, String> onPod = new HashMap<>();
  private final Map<String, String> onOwner = new HashMap<>();
  private final Namespace namespace = Fixtures.parse("metadata: {name: team}", Namespace.class);
  private final Pod pod = Fixtures.pod("a", Stage.WAITING, onPod);
  private final Census oneWaiting = new Census(pod, 1, 0, 0, 0);

  private Owner owner(int replicas) {
    return new Owner(Fixtures.OWNER, onOwner, new Workload.Replicated(replicas, false), pod, false);
  }

  private Decision.Ensure ensured(PodGroup existing) {
    return (Decision.Ensure) new GroupPlanner(existing, oneWaiting).decide(owner(4), namespace);
  }

  @Test
  void groupTakesItsShapeFromOwnerAndPod() {
    onOwner.putAll(
        Map.of(
            Names.GROUP_MIN_MEMBER,
            "3",
            "volcano.sh/sla-waiting-time",
            "1h",
            "other",
            "x",
            Names.PREEMPTABLE,
            "true"));
    onPod.putAll(
        Map.of(
            Names.GROUP_MIN_MEMBER,
            "2",
            Names.TOPOLOGY_HIGHEST_TIER,
            "1",
            Names.PREEMPTABLE,
            "false"));
    PodGroup group = ensured(null).group();
    assertThat(group.getMetadata().getName()).isEqualTo(Fixtures.GROUP);
    assertThat(group.getMetadata().getOwnerReferences()).containsExactly(Fixtures.OWNER);
    assertThat(Metadata.annotations(group))
        .isEqualTo(
            Map.of(
                "volcano.sh/sla-waiting-time",
                "1h",
                Names.PREEMPTABLE,
                "false",
                Names.AUTOMATIC_GROUP,
                Fixtures.GROUP));
    assertThat(group.getSpec())
        .isEqualTo(
            new PodGroupSpec(
                3,
                Map.of(),
                Map.of("cpu", "1500m", "memory", "3Gi"),
                "default",
                "high",
                new NetworkTopology(NetworkTopology.Mode.HARD, 1L, null),
                List.of()));
  }

  @ParameterizedTest
  @CsvSource({"a, b, c, a", "'', b, c, b", "'', '', c, c", "'', '', '', default"})
  void queueComesFromPodThenOwnerThenNamespace(
      String ofPod, String ofOwner, String ofNamespace, String queue) {
    onPod.put(Names.QUEUE_NAME, ofPod);
    onOwner.put(Names.QUEUE_NAME, ofOwner);
    namespace.getMetadata().setAnnotations(Map.of(Names.QUEUE_NAME, ofNamespace));
    assertThat(ensured(null).group().getSpec().queue()).isEqualTo(queue);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {Names.RUNNING_ESTIMATE, Names.SLA_WAITING_TIME, Names.BARE_SLA_WAITING_TIME})
  void timesComeFromPodThenOwnerAndGoWithThem(String name) {
    onOwner.put(name, "1h");
    PodGroup group = ensured(null).group();
    assertThat(Metadata.annotations(group)).containsEntry(name, "1h");
    onPod.put(name, "5m");
    assertThat(Metadata.annotations(ensured(group).group())).containsEntry(name, "5m");
    onOwner.clear();
    onPod.clear();
    group.getMetadata().getAnnotations().put(Names.RESERVED_NODES, "a");
    assertThat(Metadata.annotations(ensured(group).group()))
        .containsOnlyKeys(Names.AUTOMATIC_GROUP, Names.RESERVED_NODES);
  }

  @ParameterizedTest
  @CsvSource({"600, '', 600s", "600, 5m, 5m", "null, '', ''", "0, '', ''", "99999999999, '', ''"})
  void aJobsDeadlineIsItsEstimateUnlessItGivesOne(String deadline, String given, String estimate) {
    Job job =
        Fixtures.parse(
            "metadata: {annotations: {%s: '%s'}}\nspec: {activeDeadlineSeconds: %s}"
                .formatted(Names.RUNNING_ESTIMATE, given, deadline),
            Job.class);
    assertThat(Owners.annotationsOf(job)).containsEntry(Names.RUNNING_ESTIMATE, estimate);
  }

  @Test
  void nothingIsCreatedUntilOwnerAndNamespaceAreKnown() {
    GroupPlanner planner = new GroupPlanner(null, oneWaiting);
    assertThat(
            List.of(
                planner.decide(null, namespace),
                planner.decide(owner(4), null),
                planner.decide(owner(0), namespace)))
        .containsOnly(new Decision.Leave());
  }

  @Test
  void groupFollowsItsOwnerAndKeepsWhatOthersAdded() {
    onOwner.putAll(Map.of(Names.GROUP_MIN_MEMBER, "9", "volcano.sh/old", "x"));
    PodGroup existing = ensured(null).group();
    assertThat(Metadata.annotations(existing).get(Names.WAITING_HINT))
        .contains("replicas is only 4");
    existing.getMetadata().getAnnotations().put("example.com/note", "kept");
    onOwner.clear();
    PodGroup updated = ensured(existing).group();
    assertThat(updated.getSpec().minMember()).isEqualTo(1);
    assertThat(Metadata.annotations(updated))
        .containsOnlyKeys("example.com/note", Names.AUTOMATIC_GROUP);
  }

  @ParameterizedTest
  @CsvSource({
    Names.GROUP_MIN_MEMBER + ", four",
    Names.GROUP_MIN_MEMBER + ", -1",
    Names.GROUP_MIN_MEMBER + ", 99999999999",
    Names.QUEUE_NAME + ", Team_A",
    Names.TOPOLOGY_MODE + ", firm",
    Names.TOPOLOGY_HIGHEST_TIER + ", rack"
  })
  void invalidAnnotationHoldsANewGroupAndSparesAnOldOne(String name, String value) {
    PodGroup running = ensured(null).group();
    onPod.put(name, value);
    Decision.Ensure held = ensured(null);
    assertThat(held.group().getSpec().minMember()).isEqualTo(GroupPlanner.HELD);
    assertThat(held.warning().message()).contains(name, '"' + value + '"', "no pod starts");
    assertThat(ensured(held.group()).warning()).isEqualTo(held.warning());
    assertThat(ensured(running).group().getSpec()).isEqualTo(running.getSpec());
    assertThat(ensured(running).warning().message()).contains(name, "last valid settings");
    onPod.clear();
    assertThat(ensured(held.group()).group().getSpec()).isEqualTo(running.getSpec());
  }

  @Test
  void aReservationThatTheGroupShowsIsKeptAndNeverInherited() {
    Map<String, String> shown =
        Map.of(Names.RESERVED_NODES, "a,b", Names.ESTIMATED_START, "2027-01-04T09:30:00Z");
    shown.keySet().forEach(name -> onOwner.put(name, "copied"));
    PodGroup group = ensured(null).group();
    assertThat(Metadata.annotations(group)).doesNotContainValue("copied");
    group.getMetadata().getAnnotations().putAll(shown);
    assertThat(Metadata.annotations(ensured(group).group())).containsAllEntriesOf(shown);
  }

  @Test
  void groupIsRemovedOnlyWhenItsOwnerAndItAreBothEmpty() {
    PodGroup group = ensured(null).group();
    assertThat(new GroupPlanner(group, Census.EMPTY).decide(owner(0), namespace))
        .isEqualTo(new Decision.Remove(group));
    assertThat(new GroupPlanner(group, Census.EMPTY).decide(owner(1), namespace))
        .isEqualTo(new Decision.Leave());
    assertThat(new GroupPlanner(group, oneWaiting).decide(owner(0), namespace))
        .isEqualTo(new Decision.Leave());
    assertThat(new GroupPlanner(group, new Census(null, 0, 0, 1, 0)).decide(owner(0), namespace))
        .isEqualTo(new Decision.Leave());
  }

  @Test
  void orphanedGroupIsRemovedOnlyIfItIsOurs() {
    PodGroup group = ensured(null).group();
    group.getMetadata().setOwnerReferences(List.of());
    assertThat(new GroupPlanner(group, Census.EMPTY).decide(null, namespace))
        .isEqualTo(new Decision.Remove(group));
    group.getMetadata().setAnnotations(Map.of());
    assertThat(new GroupPlanner(group, Census.EMPTY).decide(null, namespace))
        .isEqualTo(new Decision.Leave());
  }
}
