package io.merapi.api.hub;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.OpenEnum;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One Job in one member. */
@Model
public record Part(
    @JsonPropertyDescription("The name of its copy.") @Required String name,
    @JsonPropertyDescription("In a HyperJob, the one that it is made from.") String replicatedJob,
    @JsonPropertyDescription("The pods of each task that it may have.")
        Map<String, Integer> replicas,
    @JsonPropertyDescription("What a pod of each task is charged, in millicores and whole units.")
        Map<String, Map<String, Long>> charges,
    @Required Stage stage,
    @JsonPropertyDescription("When it came to that stage.") String since,
    String member,
    @JsonPropertyDescription("Parts that were sent together have the same.") @Int32 int attempt,
    @JsonPropertyDescription("It waits in the member for room, with no time limit.") boolean queued,
    @JsonPropertyDescription("The phase in which its copy has stopped. It is then not charged.")
        @OpenEnum
        @Nullable JobPhase stoppedIn,
    @JsonPropertyDescription(
            "The UID of a Command that may resume it, for which it is charged again.")
        String resumedBy) {
  public Part {
    replicatedJob = Objects.requireNonNullElse(replicatedJob, "");
    replicas = Absent.asEmpty(replicas);
    charges = Absent.asEmpty(charges);
    since = Objects.requireNonNullElse(since, "");
    member = Objects.requireNonNullElse(member, "");
    resumedBy = Objects.requireNonNullElse(resumedBy, "");
  }

  /** How far the hub has come with it. */
  public enum Stage {
    /** It is in no member. */
    @JsonProperty("Waiting")
    WAITING,
    /** Its copy takes room, and binds nothing until those of its attempt all have theirs. */
    @JsonProperty("Held")
    HELD,
    @JsonProperty("Sent")
    SENT,
    /** Its gang has been bound. */
    @JsonProperty("Started")
    STARTED,
    @JsonProperty("Withdrawing")
    WITHDRAWING
  }

  public static Part waiting(String name, String replicatedJob, Map<String, Integer> replicas) {
    return new Part(
        name, replicatedJob, replicas, Map.of(), Stage.WAITING, "", "", 0, false, null, "");
  }

  /** It has been sent, and is expected to start. */
  public boolean awaitsItsStart() {
    return (stage == Stage.HELD || stage == Stage.SENT) && countsAgainstItsQueue();
  }

  public boolean countsAgainstItsQueue() {
    return stage != Stage.WAITING && (stoppedIn == null || !resumedBy.isEmpty());
  }

  public boolean hasFinished() {
    return stoppedIn != null && stoppedIn.finished();
  }

  public Part sentTo(String newMember, Map<String, Map<String, Long>> newCharges) {
    return new Part(
        name, replicatedJob, replicas, newCharges, Stage.SENT, "", newMember, 0, false, null, "");
  }

  public Part inAttempt(int number, boolean isQueued) {
    return new Part(
        name,
        replicatedJob,
        replicas,
        charges,
        stage,
        since,
        member,
        number,
        isQueued,
        stoppedIn,
        resumedBy);
  }

  public Part at(Stage next, Instant now) {
    String time = now.truncatedTo(ChronoUnit.SECONDS).toString();
    return next == Stage.WAITING
        ? new Part(name, replicatedJob, replicas, Map.of(), next, time, "", 0, false, null, "")
        : new Part(
            name,
            replicatedJob,
            replicas,
            charges,
            next,
            time,
            member,
            attempt,
            queued,
            stoppedIn,
            resumedBy);
  }

  /** Its member has been registered under another name. */
  public Part foundIn(String newName) {
    return new Part(
        name,
        replicatedJob,
        replicas,
        charges,
        stage,
        since,
        newName,
        attempt,
        queued,
        stoppedIn,
        resumedBy);
  }

  public Part resized(Map<String, Integer> counts) {
    return new Part(
        name,
        replicatedJob,
        counts,
        charges,
        stage,
        since,
        member,
        attempt,
        queued,
        stoppedIn,
        resumedBy);
  }

  public Part stopped(@Nullable JobPhase phase, String resumer) {
    return new Part(
        name,
        replicatedJob,
        replicas,
        charges,
        stage,
        since,
        member,
        attempt,
        queued,
        phase,
        resumer);
  }
}
