package io.merapi.controllers.cron;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.Metadata;
import io.merapi.api.batch.CronJob;
import io.merapi.api.batch.CronJobStatus;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobStatus;
import io.merapi.controllers.owner.Notice;
import io.merapi.controllers.owner.Plan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronPlannerTest {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();
  private static final String HOURLY = "schedule: '@hourly'";

  private final List<Job> jobs = new ArrayList<>();
  private final List<String> news = new ArrayList<>();
  private CronJob cronJob = new CronJob();

  /** Keeps the status, as an edit does. It was created at half past midnight. */
  private void given(String settings) {
    CronJobStatus status = cronJob.getStatus();
    cronJob =
        YAML.unmarshal(
            """
            metadata: {name: report, creationTimestamp: "2026-01-01T00:30:00Z"}
            spec: {%s, jobTemplate: {metadata: {labels: {team: a}, annotations: {note: b}}, spec: {queue: night}}}
            """
                .formatted(settings),
            CronJob.class);
    cronJob.setStatus(status);
  }

  private static Instant at(String time) {
    return Instant.parse("2026-01-01T" + time + (time.length() == 5 ? ":00Z" : "Z"));
  }

  /** Carries out plans until one has nothing to do, and returns that one. */
  private Plan<CronJobStatus> runAt(Instant now) {
    for (int turn = 0; turn < 5; turn++) {
      Plan<CronJobStatus> plan = CronPlanner.plan(cronJob, jobs, now);
      if (plan.status().equals(cronJob.getStatus())
          && plan.create().isEmpty()
          && plan.delete().isEmpty()) {
        assertThat(plan.news()).isEmpty();
        return plan;
      }
      cronJob.setStatus(plan.status());
      plan.news().forEach(notice -> news.add(notice.reason() + ": " + notice.message()));
      jobs.removeAll(plan.delete());
      for (Job job : plan.create()) {
        job.getMetadata().setUid(job.getMetadata().getName());
        job.getMetadata().setCreationTimestamp(now.toString());
        jobs.add(job);
      }
    }
    throw new AssertionError("it never comes to rest");
  }

  private void endLatest(String phase, String time) {
    jobs.getLast()
        .setStatus(
            YAML.unmarshal(
                "state: {phase: %s, lastTransitionTime: '%s'}".formatted(phase, at(time)),
                JobStatus.class));
  }

  private List<String> runs() {
    return jobs.stream()
        .map(
            job -> Metadata.annotation(job, CronJob.SCHEDULED_TIME).orElseThrow().substring(11, 16))
        .toList();
  }

  @Test
  void makesVolcanosJobWhenItIsDue() {
    given("schedule: '0 8 * * *', timeZone: Asia/Jakarta");
    assertThat(runAt(at("00:59:59")).wake()).isEqualTo(at("01:00"));
    assertThat(jobs).isEmpty();

    assertThat(runAt(at("01:00")).wake()).isEqualTo("2026-01-02T01:00:00Z");

    Job job = jobs.getFirst();
    assertThat(job.getMetadata().getName()).isEqualTo("report-29453820");
    assertThat(Metadata.labels(job)).isEqualTo(Map.of("team", "a"));
    assertThat(Metadata.annotations(job))
        .isEqualTo(Map.of("note", "b", CronJob.SCHEDULED_TIME, "2026-01-01T08:00:00+07:00"));
    assertThat(job.getSpec().queue()).isEqualTo("night");
    assertThat(cronJob.getStatus().lastScheduleTime()).isEqualTo("2026-01-01T01:00:00Z");
    assertThat(cronJob.getStatus().active())
        .extracting(ObjectReference::getName)
        .containsExactly("report-29453820");
    assertThat(news).isEmpty();
  }

  @Test
  void aRunIsNotRepeatedWhenItsJobIsGoneOrTheClockGoesBack() {
    given(HOURLY);
    runAt(at("01:00"));
    jobs.clear();

    runAt(at("01:10"));
    runAt(at("00:50"));
    runAt(at("01:00"));

    assertThat(jobs).isEmpty();
    assertThat(cronJob.getStatus().active()).isEmpty();
    assertThat(news)
        .containsExactly("StaleReference: Job report-29453820 was deleted before it finished");
  }

  @Test
  void aJobThatACrashKeptOutOfTheStatusIsNeitherRepeatedNorReplaced() {
    given(HOURLY + ", concurrencyPolicy: Replace");
    runAt(at("01:00"));
    cronJob.setStatus(new CronJobStatus(List.of(), null, null));

    Plan<CronJobStatus> plan = CronPlanner.plan(cronJob, jobs, at("01:01"));

    assertThat(plan.create()).isEmpty();
    assertThat(plan.delete()).isEmpty();
    assertThat(plan.status().active()).hasSize(1);
    assertThat(plan.status().lastScheduleTime()).isEqualTo("2026-01-01T01:00:00Z");
  }

  @ParameterizedTest
  @CsvSource({"Allow, 01:00 02:00", "Forbid, 01:00", "Replace, 02:00"})
  void theConcurrencyPolicyDecidesOnOverlap(String policy, String expected) {
    given(HOURLY + ", concurrencyPolicy: " + policy);

    runAt(at("01:00"));
    runAt(at("02:00"));

    assertThat(runs()).containsExactly(expected.split(" "));
  }

  @ParameterizedTest
  @CsvSource({"02:05:00, 01:00 02:00", "02:05:01, 01:00"})
  void aForbiddenRunStartsLateWithinItsDeadline(String end, String expected) {
    given(HOURLY + ", concurrencyPolicy: Forbid, startingDeadlineSeconds: 300");
    runAt(at("01:00"));
    assertThat(runAt(at("02:00")).obstacles())
        .extracting(Notice::message)
        .containsExactly("The run of 2026-01-01T02:00:00Z waits for job report-29453820 to finish");

    endLatest("Completed", end);
    Plan<CronJobStatus> rest = runAt(at(end));

    assertThat(runs()).containsExactly(expected.split(" "));
    assertThat(rest.obstacles())
        .filteredOn(notice -> notice.reason().equals("MissSchedule"))
        .hasSize(2 - jobs.size());
    assertThat(rest.wake()).isEqualTo(at("03:00"));
  }

  @Test
  void onlyTheLatestOfTheRunsMissedWhileSuspendedIsMade() {
    given(HOURLY + ", suspend: true");
    assertThat(runAt(at("04:20")).wake()).isNull();
    assertThat(jobs).isEmpty();

    given(HOURLY + ", startingDeadlineSeconds: 1e30");
    runAt(at("04:20"));

    assertThat(runs()).containsExactly("04:00");
    assertThat(news)
        .containsExactly(
            "MissSchedule: Runs left out between 2026-01-01T00:30:00Z and 2026-01-01T04:00:00Z: 3");
  }

  @Test
  void decadesOfMissedRunsAreNotCounted() {
    given("schedule: '* * * * *'");

    runAt(Instant.parse("2076-01-01T07:07:30Z"));

    assertThat(runs()).containsExactly("07:07");
    assertThat(news).singleElement().asString().startsWith("TooManyMissedTimes");
  }

  @Test
  void anIntervalKeepsItsPaceAndShortOnesGetNamesOfTheirOwn() {
    given("schedule: '@every 20s', startingDeadlineSeconds: 10");

    runAt(at("00:30:27"));
    assertThat(runAt(at("00:30:41")).wake()).isEqualTo(at("00:31:00"));

    assertThat(jobs)
        .extracting(job -> job.getMetadata().getName())
        .containsExactly("report-1767227420", "report-1767227440");
  }

  @Test
  void keepsTheNewestOfEachOutcomeAndAllThatMayYetRun() {
    given(HOURLY + ", successfulJobsHistoryLimit: 2");
    List<String> phases =
        List.of("Aborted", "Completed", "Terminated", "Completed", "Completed", "Failed");
    for (int hour = 1; hour <= phases.size(); hour++) {
      runAt(at("0" + hour + ":00"));
      endLatest(phases.get(hour - 1), "0" + hour + ":10");
    }
    runAt(at("06:10"));
    assertThat(runs()).containsExactly("01:00", "04:00", "05:00", "06:00");

    given(HOURLY + ", successfulJobsHistoryLimit: 0, failedJobsHistoryLimit: 0");
    runAt(at("06:20"));

    assertThat(runs()).containsExactly("01:00");
    assertThat(cronJob.getStatus().lastSuccessfulTime()).isEqualTo("2026-01-01T05:10:00Z");
    assertThat(news).hasSize(5).allMatch(notice -> notice.startsWith("SawCompletedJob"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          schedule: often                     | InvalidSchedule | not a valid cron expression
          schedule: '0 0 31 4 *'              | InvalidSchedule | no date ever matches
          schedule: '@hourly', timeZone: Mars | InvalidTimeZone | invalid timeZone "Mars"
          """)
  void oneThatCannotRunSaysWhyAndStillTracksItsJobs(
      String settings, String reason, String message) {
    given(HOURLY);
    runAt(at("01:00"));
    given(settings);
    endLatest("Completed", "01:10");

    Notice obstacle = runAt(at("05:00")).obstacles().getFirst();

    assertThat(obstacle.reason()).isEqualTo(reason);
    assertThat(obstacle.message()).contains(message);
    assertThat(runs()).containsExactly("01:00");
    assertThat(cronJob.getStatus().active()).isEmpty();
  }

  @Test
  void oneThatIsBeingDeletedMakesNothing() {
    given(HOURLY);
    cronJob.getMetadata().setDeletionTimestamp("2026-01-01T00:40:00Z");

    assertThat(CronPlanner.plan(cronJob, jobs, at("01:00")).create()).isEmpty();
  }
}
