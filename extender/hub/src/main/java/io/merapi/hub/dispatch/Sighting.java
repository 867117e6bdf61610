package io.merapi.hub.dispatch;

import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.hub.HubNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupCondition;
import io.merapi.api.scheduling.PodGroupStatus;
import io.merapi.hub.member.Contact;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one part in its member.
 *
 * @param copy null if there is none, or the member is not connected
 * @param lostSince null unless the member is lost
 */
record Sighting(
    Contact contact, @Nullable Job copy, @Nullable PodGroup group, @Nullable Instant lostSince) {
  static final Sighting NOWHERE = new Sighting(Contact.CONNECTED, null, null, null);

  boolean isAbsent() {
    return contact == Contact.CONNECTED && copy == null;
  }

  /** Its gang is bound, though images may still be on their way. */
  boolean hasStarted() {
    JobStatus status = status();
    PodGroupStatus.Phase phase = group == null ? null : group.getStatus().phase();
    return status.running() + status.succeeded() + status.failed() > 0
        || (phase != null
            && phase != PodGroupStatus.Phase.PENDING
            && phase != PodGroupStatus.Phase.INQUEUE);
  }

  /** Its gang is at the member's barrier. */
  boolean isHeld() {
    return conditions().anyMatch(condition -> HubNames.HELD.equals(condition.reason()));
  }

  JobStatus status() {
    return copy == null ? JobStatus.EMPTY : copy.getStatus();
  }

  /** What the member says of a copy that has not started. */
  Optional<String> trouble() {
    return Optional.ofNullable(status().state().message())
        .filter(_ -> !"PodGroupPending".equals(status().state().reason()))
        .or(() ->
            conditions().map(PodGroupCondition::message).filter(Objects::nonNull).findFirst());
  }

  private Stream<PodGroupCondition> conditions() {
    return Optional.ofNullable(group).stream()
        .flatMap(found -> found.getStatus().conditions().stream())
        .filter(condition -> PodGroupCondition.UNSCHEDULABLE.equals(condition.type()));
  }
}
