package io.merapi.translate;

import static io.merapi.translate.Manifests.annotated;
import static io.merapi.translate.Manifests.group;
import static io.merapi.translate.Manifests.node;
import static io.merapi.translate.Manifests.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.merapi.api.Names;
import io.merapi.api.SchedulerNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.GroupTerms.Count;
import io.merapi.engine.spec.TopologyWish;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupFeedTest {
  private final World world = new World();

  @ParameterizedTest
  @CsvSource({"ray-train-pg, true, true", "ray-train-pg, false, false", "podgroup-1, true, false"})
  void onlyAGroupThatAnOperatorControlsMayGrow(String name, boolean isControlled, boolean mayGrow) {
    String owners =
        "namespace: team, ownerReferences: [{name: train, controller: %s}]".formatted(isControlled);
    World owned = new World(Manifests.of(PodGroup.class, name, owners, "spec: {}"));

    assertThat(owned.lastGroup().terms().mayGrow()).isEqualTo(mayGrow);
  }

  @Test
  void theSpecAndTheStoredPhaseCarryOver() {
    world.put(
        Manifests.of(
            PodGroup.class,
            "train",
            """
            namespace: team, creationTimestamp: '1970-01-01T00:01:00Z',
            annotations: {merapi.io/waiting-hint: scaled down}\
            """,
            "spec: {minMember: 3, minTaskMember: {worker: 2}, queue: speech}, status: {phase: Inqueue}"));
    assertThat(world.lastGroup())
        .extracting(
            GroupSpec::createdAt,
            GroupSpec::minMember,
            GroupSpec::minTaskMember,
            GroupSpec::queue,
            GroupSpec::hint)
        .containsExactly(60_000L, 3, Map.of("worker", 2), "speech", "scaled down");
    assertThat(world.all(Event.PutGroup.class).getLast().storedPhase())
        .isEqualTo(GroupPhase.INQUEUE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cpu: 1500m, memory: 1Ki, pods: 2                  | {cpu=1500, memory=1024, pods=2}
          requests.nvidia.com/gpu: 8, hugepages-2Mi: 2Ki    | {hugepages-2Mi=2048, nvidia.com/gpu=8}
          cpu: 1, requests.cpu: 1, limits.cpu: 4, count/pods: 2 | {cpu=1000}
          cpu: 1, requests.storage: 1Ti, services: 1        | {cpu=1000}
          """)
  void minResourcesKeepsWhatNodesProvide(String minResources, String amounts) {
    world.put(group("train", "minResources: {%s}".formatted(minResources)));
    assertThat(world.lastGroup().minResources().amounts()).hasToString(amounts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                 | true  |            |
          highestTierAllowed: 2              | true  | 2          |
          highestTierAllowed: 99999999999    | true  | 2147483646 |
          highestTierName: rack              | true  |            | rack
          mode: soft, highestTierName: ""    | false |            |
          """)
  void theTopologyIsHardUnlessSaidOtherwise(
      String fields, boolean hard, Integer tier, String name) {
    world.put(group("train", "networkTopology: {%s}".formatted(fields)));
    assertThat(world.lastGroup().topology()).isEqualTo(new TopologyWish(hard, tier, name));
  }

  @Test
  void thePriorityFollowsItsClassAndFallsBackToTheDefault() {
    PriorityClass urgent = Manifests.of(PriorityClass.class, "urgent", "", "value: 900");
    world.put(group("train", "priorityClassName: urgent"));
    assertThat(world.lastGroup().priority()).isZero();
    world.put(Manifests.of(PriorityClass.class, "usual", "", "value: 5, globalDefault: true"));
    assertThat(world.lastGroup().priority()).isEqualTo(5);
    assertThat(world.put(urgent).lastGroup().priority()).isEqualTo(900);
    assertThat(world.remove(urgent).lastGroup().priority()).isEqualTo(5);
  }

  @Test
  void aGroupEvictsOthersUnlessItsClassOrTheDefaultNeverPreempts() {
    assertThat(world.put(group("train", "")).lastGroup().terms()).isEqualTo(GroupTerms.DEFAULT);
    world.put(
        Manifests.of(PriorityClass.class, "urgent", "", "value: 900"),
        Manifests.of(
            PriorityClass.class, "meek", "", "globalDefault: true, preemptionPolicy: Never"));
    assertThat(world.lastGroup().terms().mayEvictOthers()).isFalse();
    world.put(group("train", "priorityClassName: urgent"));
    assertThat(world.lastGroup().terms().mayEvictOthers()).isTrue();
  }

  @Test
  void theAnnotationsGiveTheTerms() {
    GroupTerms terms =
        termsOf(
            """
            merapi.io/running-estimate: 1h30m, volcano.sh/sla-waiting-time: 2s,
            sla-waiting-time: 3s, volcano.sh/preemptable: 'false',
            volcano.sh/jdb-min-available: '2', volcano.sh/jdb-max-unavailable: 25%\
            """);
    assertThat(terms)
        .isEqualTo(
            new GroupTerms(
                5_400_000L,
                2_000L,
                false,
                true,
                new Count(2, false),
                new Count(25, true),
                false,
                null,
                null,
                null));
    assertThat(world.notices).isEmpty();
  }

  @Test
  void onlyAGroupThatIsThereAtStartUpGetsItsReservationBack() {
    List<Event> events = new ArrayList<>();
    Translator translator =
        new Translator(SchedulerNames.DEFAULT, VgpuResources.DEFAULT, events::add, _ -> {});
    translator.put(group("plain", ""));
    translator.put(annotated(group("holder", ""), Names.RESERVED_NODES, "a"));
    translator.flush();
    translator.put(annotated(group("copy", ""), Names.RESERVED_NODES, "a"));
    translator.flush();
    assertThat(events)
        .filteredOn(event -> event instanceof Event.PutGroup put && put.storedReservation())
        .extracting(event -> ((Event.PutGroup) event).group().ref().name())
        .containsExactly("holder");
  }

  @Test
  void anUnreadableTimeIsPassedOverAndAnUnreadableProtectionProtects() {
    GroupTerms terms =
        termsOf(
            """
            merapi.io/running-estimate: '30', volcano.sh/sla-waiting-time: 0s,
            sla-waiting-time: 3s, volcano.sh/preemptable: 'yes',
            volcano.sh/jdb-min-available: half, volcano.sh/jdb-max-unavailable: '-1'\
            """);
    assertThat(terms)
        .isEqualTo(
            new GroupTerms(
                null,
                3_000L,
                false,
                true,
                new Count(100, true),
                new Count(0, false),
                false,
                null,
                null,
                null));
    assertThat(world.messages())
        .singleElement()
        .asString()
        .contains("\"30\"", "\"0s\"", "\"yes\"", "\"half\"", "\"-1\"");
  }

  @Test
  void aClassThatArrivesBeforeTheFlushIsNotReportedMissing() {
    world.translator.put(group("gang", "priorityClassName: urgent"));
    world.put(Manifests.of(PriorityClass.class, "urgent", "", "value: 900"));
    assertThat(world.lastGroup().priority()).isEqualTo(900);
    assertThat(world.notices).isEmpty();
  }

  @Test
  void aGroupDeletedBeforeTheFlushStaysDeleted() {
    world.translator.put(group("brief", ""));
    world.remove(group("brief", ""));
    assertThat(world.events.getLast())
        .isEqualTo(new Event.RemoveGroup(new GroupRef("team", "brief")));
  }

  @Test
  void unreadableMinResourcesAreAFaultOfThatGroupAlone() {
    world.put(group("bad", "minResources: {cpu: plenty}"));
    assertThat(world.lastGroup().fault()).contains("spec.minResources", "\"plenty\"");
    assertThat(world.put(node("a", ""), pod("")).fittingNodes()).isEqualTo("a");
  }

  @Test
  void aGroupThatCannotBeReadFailsWhenItIsPutAndNeverInAFlush() {
    PodGroup broken = group("broken", "");
    broken.getMetadata().setCreationTimestamp("yesterday");
    assertThatThrownBy(() -> world.translator.put(broken)).hasMessageContaining("yesterday");
    world.put(Manifests.of(PriorityClass.class, "urgent", "", "value: 900"), group("sound", ""));
    assertThat(world.all(Event.PutGroup.class))
        .extracting(event -> event.group().ref().name())
        .containsOnly("gang", "sound");
  }

  private GroupTerms termsOf(String annotations) {
    String metadata = "namespace: team, annotations: {%s}".formatted(annotations);
    return world.put(Manifests.of(PodGroup.class, "train", metadata, "")).lastGroup().terms();
  }
}
