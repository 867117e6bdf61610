package io.merapi.server.accounting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.Disruption;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.NodeCards;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.PodTimes;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.ShapeSpec;
import io.merapi.engine.spec.TaskTopology;
import io.merapi.server.Shelf;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GpuMeterTest {
  private static final String GPU = "nvidia.com/gpu";
  private static final Instant START = Instant.parse("2027-01-04T09:30:00Z");
  private static final Account WHOLE = new Account("research", "lab", "NVIDIA-H100");
  private static final GroupRef GROUP = new GroupRef("lab", "train");
  private static final double HOUR = 3_600;

  private final List<String> writes = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private Instant now = START;
  private int mostBytes = 1_000_000;
  private GpuMeter meter = start();

  @Test
  void timeBeyondAQueuesDueIsBorrowed() {
    run("a", 6);
    run("b", 2);
    pass(Duration.ofHours(2));
    meter.note(new Event.RemovePod("a"));
    pass(Duration.ofHours(1));

    assertThat(all())
        .containsExactly(entry(WHOLE, new GpuTime((4 * 2 + 2) * HOUR, 4 * 2 * HOUR, 0)));
  }

  @Test
  void aShareCountsByItsMemoryUnderTheModelOfItsCard() {
    meter.note(
        new Event.PutPod(
            pod("a", 0, new Grant(List.of(List.of(new CardShare("GPU-0", 20_000, 0)))))));
    pass(Duration.ofHours(4));

    assertThat(all())
        .containsExactly(
            entry(new Account("research", "lab", "NVIDIA-A100"), new GpuTime(0, HOUR, 0)));
  }

  @Test
  void onlyThePodsThatWereReallyEvictedHaveLostTheirTime() {
    run("a", 2);
    run("b", 1);
    pass(Duration.ofHours(3));
    List<Decision.Victim> victims =
        Stream.of("a", "b")
            .map(uid ->
                new Decision.Victim(
                    new PodRef(uid, "lab", uid), GROUP, Decision.Ground.PREEMPT, "", 0))
            .toList();
    Consumer<Collection<Decision.Victim>> loss =
        meter.prepareLoss(new Decision.Evict(GROUP, victims, false));
    meter.note(new Event.RemovePod("a"));
    loss.accept(victims.subList(0, 1));

    assertThat(all().get(WHOLE).lost()).isEqualTo(6 * HOUR);
  }

  @Test
  void aWeekWithNoChangeCostsNoWriteAndSurvivesACrash() {
    run("a", 4);
    pass(Duration.ofDays(7));
    pass(Duration.ofHours(1));
    assertThat(writes).hasSize(1);

    meter = start();
    run("a", 4);
    pass(Duration.ZERO);

    assertThat(all()).containsExactly(entry(WHOLE, new GpuTime(4 * (7 * 24 + 1) * HOUR, 0, 0)));
    assertThat(writes).hasSize(1);
  }

  @Test
  void podsThatEndedInALongAbsenceAreCountedForADay() {
    run("a", 3);
    run("b", 1);
    pass(Duration.ofDays(30));

    meter = start();
    run("b", 1);
    pass(Duration.ZERO);

    assertThat(all().get(WHOLE).owned()).isEqualTo((3 + 30) * 24 * HOUR);
  }

  @Test
  void aPeriodIsWidenedToWhatWasCounted() {
    run("a", 1);
    pass(Duration.ofDays(10));

    Statement recent = meter.between(now.minus(Duration.ofMinutes(45)), now.plusSeconds(60));
    Statement old =
        meter.between(Instant.parse("2027-01-05T12:00:00Z"), Instant.parse("2027-01-05T13:00:00Z"));

    assertThat(recent).isEqualTo(statementOf("2027-01-14T08:00:00Z", "2027-01-14T09:30:00Z", 1.5));
    assertThat(old).isEqualTo(statementOf("2027-01-05T00:00:00Z", "2027-01-06T00:00:00Z", 24));
  }

  @Test
  void yearsAreFoldedToFitAndNoTimeIsLost() {
    mostBytes = 5_000;
    meter = start();
    for (int week = 0; week < 120; week++) {
      run("a", 1 + week % 2);
      pass(Duration.ofDays(7));
      meter.note(new Event.RemovePod("a"));
    }
    pass(Duration.ZERO);
    meter = start();

    assertThat(writes).allMatch(text -> text.length() <= mostBytes);
    assertThat(all().get(WHOLE).owned()).isEqualTo(60 * 3 * 7 * 24 * HOUR);
    assertThat(warnings).isEmpty();
  }

  @Test
  void aClockThatGoesBackCountsNothingTwice() {
    run("a", 1);
    pass(Duration.ofHours(2));
    pass(Duration.ofHours(-1));
    pass(Duration.ofHours(1));

    assertThat(all().get(WHOLE).owned()).isEqualTo(2 * HOUR);
  }

  @Test
  void theFirstFormatOpens() {
    writes.add(
        """
        {"version":1,"until":1799055000000,"accounts":[{"queue":"research","namespace":"lab","model":"NVIDIA-H100"}],
         "rates":[[0,2,1]],"periods":[{"from":1799053200000,"to":1799056800000,"rows":[[0,471,147,35]]}]}
        """);
    now = START.plusSeconds(10);
    meter = start();
    pass(Duration.ZERO);

    assertThat(all()).containsExactly(entry(WHOLE, new GpuTime(491, 157, 35)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"version\":2}",
        "{\"version\":1}",
        "{\"version\":1,\"until\":0,\"accounts\":[],\"rates\":[[3]]}",
        "[",
        ""
      })
  void whatCannotBeReadIsKeptUntilItIsDeleted(String stored) {
    writes.add(stored);
    meter = start();
    run("a", 1);
    pass(Duration.ofHours(1));
    assertThat(writes).containsExactly(stored);
    assertThat(warnings)
        .singleElement()
        .isEqualTo(meter.trouble())
        .asString()
        .contains("neither used nor overwritten");

    writes.clear();
    run("b", 1);
    pass(Duration.ZERO);

    assertThat(writes).hasSize(1);
    assertThat(meter.trouble()).isNull();
  }

  private GpuMeter start() {
    Shelf shelf =
        new Shelf() {
          @Override
          public Optional<String> read() {
            return writes.stream().reduce((_, later) -> later);
          }

          @Override
          public void write(String text) {
            writes.add(text);
          }

          @Override
          public void warn(String reason, String message) {
            warnings.add(message);
          }
        };
    GpuMeter fresh =
        new GpuMeter(
            () -> Map.of("research", new Resources(Map.of(GPU, 4L))),
            new TimesheetStore(shelf, mostBytes),
            () -> now);
    fresh.restore();
    CardSpec card = new CardSpec("GPU-0", "NVIDIA-NVIDIA A100", 10, 80_000, true, null);
    fresh.note(
        new Event.PutNode(
            new NodeSpec(
                    "node",
                    Map.of("nvidia.com/gpu.product", "NVIDIA-H100"),
                    List.of(),
                    new Resources(Map.of(GPU, 8L)))
                .with(
                    new NodeCards(
                        List.of(card), List.of(), null, "memory-of-cards", "cores-of-cards"))));
    GroupSpec group =
        new GroupSpec(
            GROUP,
            "uid",
            0,
            "research",
            0,
            1,
            Map.of(),
            Resources.NONE,
            null,
            List.of(),
            GroupTerms.DEFAULT,
            TaskTopology.NONE,
            Map.of(),
            null,
            null,
            null);
    fresh.note(new Event.PutGroup(group, GroupPhase.RUNNING, false));
    return fresh;
  }

  private void run(String uid, long gpus) {
    meter.note(new Event.PutPod(pod(uid, gpus, Grant.NONE)));
  }

  private PodSpec pod(String uid, long gpus, Grant grant) {
    return new PodSpec(
        new PodRef(uid, "lab", uid),
        Map.of(),
        ShapeSpec.of(new Resources(Map.of(GPU, gpus))),
        "node",
        PodSpec.Phase.RUNNING,
        false,
        new PodTimes(now.toEpochMilli(), null, null, false),
        new PodSpec.Membership(GROUP, "", 0, 0, null, false, false, false, Disruption.DEFAULT),
        grant);
  }

  private void pass(Duration time) {
    var _ = meter.read();
    now = now.plus(time);
  }

  private Map<Account, GpuTime> all() {
    return meter.between(Instant.EPOCH, now.plusSeconds(1)).times();
  }

  private static Statement statementOf(String from, String to, double hours) {
    SortedMap<Account, GpuTime> times = new TreeMap<>(Account.ORDER);
    times.put(WHOLE, new GpuTime(hours * HOUR, 0, 0));
    return new Statement(Instant.parse(from), Instant.parse(to), times);
  }
}
