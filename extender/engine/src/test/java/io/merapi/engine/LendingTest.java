package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.Lending;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The world begins at midnight, and the zone is lent from one o'clock until three. */
class LendingTest {
  private static final long MINUTE = 60_000;
  private static final long HOUR = 60 * MINUTE;

  private final World world = new World();

  @BeforeEach
  void aLentNode() {
    world.node("lent", "cpu=8", Lending.LABEL + "=night");
    world.configure(PolicyDraft.shipped().lending(lending("01:00", "03:00", ZoneOffset.UTC)));
  }

  @Test
  void onlyRevocablePodsStartAndOnlyInTheHours() {
    world.start(gang("guest").pods(1, guest()));
    world.start(gang("owner").pods(1, "cpu=1"));
    world.start(gang("protected").pods(1, guest()).notPreemptable());
    runUntil(HOUR - 1);
    assertThat(world.reason("guest"))
        .contains("revocable zone night, which is lent only during 01:00-03:00");

    runUntil(HOUR);
    assertThat(world.nodesOf("guest")).containsExactly("lent");
    assertThat(List.of("owner", "protected"))
        .allMatch(name ->
            String.valueOf(world.reason(name)).contains("only for pods marked as preemptable"));
  }

  @Test
  void aRevocablePodPrefersTheLentNodeToAFullerOne() {
    world.node("own", "cpu=2");
    runUntil(HOUR);
    world.start(gang("guest").pods(1, guest()));
    assertThat(world.nodesOf("guest")).containsExactly("lent");
  }

  @Test
  void aServiceLosesOnePodInEachPeriodAndComesBackElsewhere() {
    startInTheHours(gang("service").pods(3, guest().controlled()).minMember(1));
    world.node("own", "cpu=8");
    assertThat(evictedByMinute(4)).containsExactly(1, 2, 3, 3);
    assertThat(world.nodesOf("service")).containsExactly("own", "own", "own");
  }

  @Test
  void spareMembersGoFirstAndThenTheMinimumTogether() {
    startInTheHours(gang("job").pods(5, guest()).minMember(3));
    assertThat(evictedByMinute(3)).containsExactly(1, 2, 5);
  }

  @Test
  void aGangsOwnBudgetSetsThePace() {
    startInTheHours(
        gang("job")
            .pods(5, guest().controlled())
            .minMember(1)
            .maxUnavailable(new GroupTerms.Count(2, false)));
    assertThat(evictedByMinute(2)).as("while the new pods have no place").containsExactly(2, 2);
    world.node("own", "cpu=8");
    world.runFor(3 * MINUTE);
    assertThat(world.nodesOf("job")).hasSize(5).containsOnly("own");
  }

  @Test
  void aDisruptionBudgetKeepsAMinimumWhole() {
    world.budget("all", "app=job", 1);
    startInTheHours(gang("job").pods(2, guest().labelled("app=job")));
    assertThat(evictedByMinute(2)).containsExactly(0, 0);
    world.budget("all", "app=job", 2);
    world.runFor(MINUTE);
    assertThat(world.evictor().evicted()).hasSize(2);
  }

  @Test
  void aPodThatNeverAgreedIsLeftAlone() {
    startInTheHours(gang("owner").pods(1, pod("cpu=1").runningOn("lent")));
    assertThat(evictedByMinute(2)).containsExactly(0, 0);
  }

  @Test
  void aZoneThatIsNotListedTakesNoPodAndLosesNone() {
    startInTheHours(gang("job").pods(1, guest()));
    world.node("lent", "cpu=8", Lending.LABEL + "=nihgt");
    world.start(gang("late").pods(1, guest()));
    assertThat(evictedByMinute(2)).containsExactly(0, 0);
    assertThat(world.reason("late"))
        .contains("revocable zone nihgt, which plugin tdm does not list");
  }

  @Test
  void withoutThePluginTheLabelMeansNothing() {
    world.start(gang("owner").pods(1, "cpu=1"));
    world.configure(PolicyDraft.shipped());
    world.settle();
    assertThat(world.nodesOf("owner")).containsExactly("lent");
  }

  @ParameterizedTest
  @CsvSource({
    "22:00, 06:00, UTC, 2027-01-01T05:59:00Z, true, 2027-01-01T06:00:00Z",
    "22:00, 06:00, UTC, 2027-01-01T06:00:00Z, false, 2027-01-01T22:00:00Z",
    "08:00, 08:00, UTC, 2027-01-01T07:00:00Z, true, 2027-01-01T08:00:00Z",
    "01:00, 03:00, Asia/Jakarta, 2027-01-01T18:30:00Z, true, 2027-01-01T20:00:00Z",
    "02:30, 05:00, Europe/Berlin, 2027-03-28T00:30:00Z, false, 2027-03-28T01:00:00Z"
  })
  void hoursGoByTheClocksOfTheirPlace(
      String start, String end, ZoneId place, Instant now, boolean isOpen, Instant change) {
    Lending lending = lending(start, end, place);
    assertThat(lending.openAt(now.toEpochMilli()).contains("night")).isEqualTo(isOpen);
    assertThat(lending.nextChangeAfter(now.toEpochMilli())).isEqualTo(change.toEpochMilli());
  }

  private void startInTheHours(GangDraft gang) {
    runUntil(HOUR);
    world.start(gang);
    runUntil(3 * HOUR - 1);
    assertThat(world.nodesOf(gang.name())).isNotEmpty().containsOnly("lent");
    assertThat(world.evictor().evicted()).isEmpty();
  }

  private List<Integer> evictedByMinute(int minutes) {
    List<Integer> counts = new ArrayList<>();
    for (int minute = 1; minute <= minutes; minute++) {
      runUntil(3 * HOUR + minute * MINUTE - 1);
      counts.add(world.evictor().evicted().size());
    }
    return counts;
  }

  private void runUntil(long moment) {
    world.runFor(moment - world.now());
  }

  private static PodDraft guest() {
    return pod("cpu=1").revocable();
  }

  private static Lending lending(String start, String end, ZoneId place) {
    return new Lending(
        Map.of("night", new Lending.Hours(LocalTime.parse(start), LocalTime.parse(end))),
        place,
        MINUTE,
        true);
  }
}
