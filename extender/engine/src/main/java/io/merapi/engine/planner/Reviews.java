package io.merapi.engine.planner;

import io.merapi.engine.eviction.Residents;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.state.State;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what is worked out from each gang in step with it. Every change to a gang wakes it, and so
 * comes here.
 */
final class Reviews {
  private final State state;
  private final Admission admission;
  private final Previews previews;
  private final Backlog backlog;
  private final Newcomers newcomers;
  private final Residents residents;
  private final Repairs repairs;

  Reviews(
      State state,
      Admission admission,
      Previews previews,
      Backlog backlog,
      Newcomers newcomers,
      Residents residents,
      Repairs repairs) {
    this.state = state;
    this.admission = admission;
    this.previews = previews;
    this.backlog = backlog;
    this.newcomers = newcomers;
    this.residents = residents;
    this.repairs = repairs;
  }

  /** Returns whether what it asks for or keeps back has changed, which bears on other gangs. */
  boolean review(Gang gang) {
    previews.review(gang);
    newcomers.review(gang);
    Amounts queued = queuedBy(gang);
    backlog.review(gang, isInLine(gang, queued != null));
    residents.review(gang);
    repairs.review(gang);
    boolean promiseChanged = gang.renewPromise();
    boolean requestChanged = gang.renewRequest(queued);
    if (requestChanged) {
      state.shares().reconsider();
    }
    return promiseChanged || requestChanged;
  }

  /** A Job keeps its place while its pods are made, and has none while they could not start. */
  private boolean isInLine(Gang gang, boolean canStart) {
    boolean isPending = gang.phase() == GroupPhase.PENDING;
    if (!gang.isOfAJob()) {
      return isPending || !gang.waiting().isEmpty();
    }
    return canStart
        || newcomers.expects(gang)
        || (state.policy().has(Policy.Feature.AUTOSCALING) && (isPending || !gang.lacksPods()));
  }

  /**
   * Null for a gang that cannot start, which must not enlarge its queue's share at others' cost.
   */
  private @Nullable Amounts queuedBy(Gang gang) {
    if (admission.checkSetUp(gang) != null || previews.obstacleOf(gang) != null) {
      return null;
    }
    Tally queued = new Tally();
    List<Member> able =
        gang.subGroups()
            .completableAmong(
                gang.waiting().stream()
                    .filter(member ->
                        member.membership().obstacle() == null
                            && member.pod().shape().fitsSomeEmptyNode())
                    .toList());
    able.forEach(member -> queued.add(member.pod().request(), 1));
    boolean awaitsAdmission = gang.phase() == GroupPhase.PENDING && gang.waiting().isEmpty();
    boolean canStart =
        gang.shortfall().isEmpty()
            || ((awaitsAdmission || able.size() >= gang.shortfall().total())
                && !Hopes.isHopeless(gang, Objects.requireNonNull(gang.queue()), state));
    return canStart ? queued.snapshot() : null;
  }
}
