package io.merapi.hub.dispatch;

import static io.merapi.hub.workload.Samples.hyperJob;
import static io.merapi.hub.workload.Samples.replicated;
import static io.merapi.hub.workload.Samples.task;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.batch.Job;
import io.merapi.api.hub.Dispatch;
import io.merapi.api.hub.Part;
import io.merapi.api.hub.Part.Stage;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.member.Contact;
import io.merapi.hub.workload.Samples;
import io.merapi.hub.workload.Workload;
import io.merapi.kube.Serialization;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ProgressTest {
  private static final Limits LIMITS =
      new Limits(Duration.ofMinutes(2), Duration.ofMinutes(10), Duration.ofMinutes(10));
  private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");
  private static final Sighting SILENT = new Sighting(Contact.SILENT, null, null, null);
  private static final Sighting LOST = new Sighting(Contact.LOST, null, null, START);
  private static final Sighting WAITING = seen("state: {phase: Pending}", "phase: Inqueue");
  private static final Sighting HELD =
      seen("state: {phase: Pending}", "conditions: [{type: Unschedulable, reason: Held}]");
  private static final Sighting PULLING = seen("state: {phase: Pending}", "phase: Running");
  private static final Sighting RUNNING =
      seen("state: {phase: Running}, running: 1", "phase: Running");

  private @Nullable Workload workload = Samples.job("", task("worker", 1, 1));
  private List<Part> parts = List.of();
  private Map<Integer, String> recalls = Map.of();
  private String command = "";

  private static Sighting seen(String status, String groupStatus) {
    return new Sighting(
        Contact.CONNECTED,
        Serialization.shared().unmarshal("status: {%s}".formatted(status), Job.class),
        Serialization.shared().unmarshal("status: {%s}".formatted(groupStatus), PodGroup.class),
        null);
  }

  private void given(Stage stage) {
    parts =
        workload.parts().stream()
            .map(part ->
                part.sentTo("m" + part.name(), Map.of()).inAttempt(1, false).at(stage, START))
            .toList();
  }

  private void givenAPair(String fields, Stage stage) {
    workload = hyperJob(fields, replicated("trainer", "replicas: 2,", task("worker", 1, 1)));
    given(stage);
  }

  private List<Stage> step(int minutes, Sighting... sightings) {
    Map<String, Sighting> byName = new HashMap<>();
    IntStream.range(0, sightings.length)
        .forEach(index -> byName.put(parts.get(index).name(), sightings[index]));
    parts =
        new Progress(
                new Progress.Scene(
                    workload,
                    parts,
                    byName,
                    recalls,
                    command,
                    LIMITS,
                    START.plusSeconds(60L * minutes)))
            .parts();
    return parts.stream().map(Part::stage).toList();
  }

  private Optional<Wish> wish(String lostPart) {
    return Wish.next(workload, parts, part -> part.name().equals(lostPart), command);
  }

  @Test
  void aLateCopyFreesItsPartOnlyOnceItIsKnownToBeGone() {
    given(Stage.SENT);

    assertThat(step(1, WAITING)).containsExactly(Stage.SENT);
    assertThat(step(2, WAITING)).containsExactly(Stage.WITHDRAWING);
    assertThat(step(3, SILENT)).containsExactly(Stage.WITHDRAWING);
    assertThat(wish("")).isEmpty();
    assertThat(step(3, Sighting.NOWHERE)).containsExactly(Stage.WAITING);
    assertThat(wish("")).containsInstanceOf(Wish.Place.class);
  }

  @Test
  void aCopyThatHasRunBeforeItCouldBeWithdrawnIsKept() {
    given(Stage.WITHDRAWING);
    assertThat(step(9, RUNNING)).containsExactly(Stage.STARTED);

    givenAPair("", Stage.WITHDRAWING);
    assertThat(step(9, RUNNING, seen("state: {phase: Completed}", "")))
        .containsExactly(Stage.WITHDRAWING, Stage.STARTED);
    assertThat(parts.getLast().hasFinished()).isTrue();
  }

  @Test
  void aJobThatIsDeletedWhileItsTurnIsStoredIsStillChargedUnderItsUid() {
    Unit unit = new Unit(workload.key(), START);
    unit.grant =
        new Unit.Grant(
            workload.object(), Wish.first(workload), new Dispatch.Spec("train", "team", 1, parts));

    assertThat(Units.subjectOf(unit).uid()).isEqualTo("train");
  }

  @Test
  void aGangThatIsBoundHasStartedHoweverLongItsImageTakes() {
    given(Stage.SENT);
    recalls = Map.of(1, "another member can start it now");

    assertThat(step(30, PULLING)).containsExactly(Stage.STARTED);
  }

  @Test
  void aCopyInASilentMemberMayBeRunning() {
    given(Stage.SENT);

    assertThat(step(9, SILENT)).containsExactly(Stage.SENT);
    assertThat(wish("")).isEmpty();
  }

  @Test
  void aLostPartStaysWhereItIsAndChargedUntilItHasAnotherMember() {
    given(Stage.STARTED);

    assertThat(step(600, LOST)).containsExactly(Stage.STARTED);
    Wish wish = wish("train").orElseThrow();
    assertThat(((Wish.Place) wish).isRepair()).isTrue();
    assertThat(
            new Tariff(workload, _ -> new Resources(Map.of(Samples.GPU, 8L))).estimate(wish, parts))
        .isEqualTo(Resources.NONE);
    assertThat(step(601, RUNNING)).containsExactly(Stage.STARTED);
  }

  @Test
  void heldPartsAreReleasedTogetherOrAllTakenBack() {
    givenAPair("", Stage.HELD);
    assertThat(step(1, HELD, WAITING)).containsOnly(Stage.HELD);
    assertThat(step(1, HELD, HELD)).containsOnly(Stage.SENT);
    assertThat(step(3, RUNNING, WAITING)).containsOnly(Stage.WITHDRAWING);

    givenAPair("", Stage.HELD);
    assertThat(step(2, HELD, SILENT)).containsExactly(Stage.WITHDRAWING, Stage.WAITING);
  }

  @Test
  void survivorsGoOnlyWhenRepairHasTakenTooLong() {
    givenAPair("", Stage.STARTED);
    assertThat(step(9, RUNNING, LOST)).containsOnly(Stage.STARTED);
    assertThat(((Wish.Place) wish("llm-trainer-1").orElseThrow()).open())
        .containsExactly(parts.getLast());
    assertThat(step(10, RUNNING, LOST)).containsExactly(Stage.WITHDRAWING, Stage.STARTED);

    givenAPair("minAvailable: 1,", Stage.STARTED);
    assertThat(step(600, RUNNING, LOST)).containsOnly(Stage.STARTED);
  }

  @Test
  void allStartAgainIfTheRendezvousMoves() {
    givenAPair("plugins: {pytorch: ['--master-addr=head.{cluster}']},", Stage.STARTED);

    assertThat(step(0, RUNNING, LOST)).containsOnly(Stage.STARTED);
    assertThat(step(0, LOST, RUNNING)).containsExactly(Stage.STARTED, Stage.WITHDRAWING);
  }

  @Test
  void aFinishedPartNeverRunsAgain() {
    given(Stage.STARTED);
    step(1, seen("state: {phase: Completed}", ""));

    assertThat(step(2, Sighting.NOWHERE)).containsExactly(Stage.STARTED);
    assertThat(wish("train")).isEmpty();
    assertThat(parts.getFirst().countsAgainstItsQueue()).isFalse();
  }

  @Test
  void anAbortedJobIsFreeAndNeedsATurnToResume() {
    given(Stage.STARTED);
    Sighting aborted = seen("state: {phase: Aborted}", "");
    step(1, aborted);
    assertThat(parts.getFirst().countsAgainstItsQueue()).isFalse();

    command = "resume";
    parts = List.of(((Wish.Amend) wish("").orElseThrow()).part());
    step(2, aborted);
    assertThat(parts.getFirst().countsAgainstItsQueue()).isTrue();

    command = "";
    step(3, aborted);
    assertThat(parts.getFirst().countsAgainstItsQueue()).isFalse();
  }

  @Test
  void aDeletedWorkloadWaitsForASilentMemberAndNotForALostOne() {
    givenAPair("", Stage.STARTED);
    workload = null;

    assertThat(step(1, SILENT, LOST)).containsExactly(Stage.WITHDRAWING, Stage.WAITING);
  }

  @Test
  void aStoredDispatchOpensWhole() throws IOException {
    String stored;
    try (InputStream file = getClass().getResourceAsStream("/dispatch-v1alpha1.yaml")) {
      stored = new String(file.readAllBytes(), StandardCharsets.UTF_8);
    }

    Dispatch dispatch = Serialization.shared().unmarshal(stored, Dispatch.class);

    assertThat(Serialization.shared().convertValue(dispatch.getSpec(), JsonNode.class).toString())
        .isEqualTo(
            Serialization.shared().unmarshal(stored, JsonNode.class).path("spec").toString());
  }
}
