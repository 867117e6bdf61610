package io.merapi.engine.gang;

import io.merapi.engine.cluster.Pod;
import io.merapi.engine.spec.Loan;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.SubGroup;
import java.util.Collection;
import java.util.Comparator;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A pod of ours, as its gang sees it. */
public final class Member {
  /** Higher priority first, then by name, so that worker-2 comes before worker-10. */
  public static final Comparator<Member> START_ORDER =
      Comparator.comparingInt((Member member) -> member.membership().priority())
          .reversed()
          .thenComparingInt(member -> member.pod.name().length())
          .thenComparing(member -> member.pod.name())
          .thenComparing(member -> member.ref().uid());

  /** How far we have taken a pod that the API server still shows as unbound. */
  public enum Progress {
    NONE,
    PLANNED,
    /** Past the barrier: its binding is on its way and cannot be called back. */
    BINDING
  }

  private final Pod pod;
  private final Gang gang;
  private final Setbacks setbacks = new Setbacks();
  private Progress progress = Progress.NONE;
  private final Reprieve reprieve = new Reprieve();
  private boolean doomed;
  private @Nullable SubGroup subGroup;
  private Set<Loan> plannedLoans = Set.of();
  private @Nullable String toldReason;

  Member(Pod pod, Gang gang) {
    this.pod = pod;
    this.gang = gang;
  }

  public Pod pod() {
    return pod;
  }

  public PodRef ref() {
    return pod.spec().ref();
  }

  public Gang gang() {
    return gang;
  }

  public PodSpec.Membership membership() {
    return Objects.requireNonNull(pod.spec().membership());
  }

  public @Nullable SubGroup subGroup() {
    return subGroup;
  }

  /** Call while the gang is not counting this member. */
  void findSubGroup() {
    subGroup = gang.subGroupOf(pod.spec());
  }

  public Setbacks setbacks() {
    return setbacks;
  }

  public Reprieve reprieve() {
    return reprieve;
  }

  public Progress progress() {
    return progress;
  }

  public void setProgress(Progress next) {
    gang.remove(this);
    progress = next;
    gang.add(this);
  }

  /** Call while the gang is not counting this member. */
  void leavePlanning() {
    progress = Progress.NONE;
    doomed &= pod.spec().holdsRoom() && !pod.spec().terminating();
  }

  /** Whether its eviction has been ordered, and the API server does not show that yet. */
  public boolean isDoomed() {
    return doomed;
  }

  public void setDoomed(boolean value) {
    gang.remove(this);
    doomed = value;
    gang.add(this);
  }

  /** What its binding has recorded, or is to record. */
  public Set<Loan> loans() {
    return progress == Progress.NONE ? membership().disruption().loans() : plannedLoans;
  }

  public void planLoans(Set<Loan> loans) {
    plannedLoans = loans;
  }

  /** How long it is expected to run, or null if nothing says. */
  public @Nullable Long estimate() {
    Long deadline = pod.spec().times().activeDeadline();
    Long estimate = gang.terms().runningEstimate();
    if (deadline == null || estimate == null) {
      return deadline == null ? estimate : deadline;
    }
    return Math.min(deadline, estimate);
  }

  /** Null if it is not known of them all. */
  public static @Nullable Long longestEstimateOf(Collection<Member> members) {
    long longest = 0;
    for (Member member : members) {
      Long estimate = member.estimate();
      if (estimate == null) {
        return null;
      }
      longest = Math.max(longest, estimate);
    }
    return longest;
  }

  public boolean isWaiting() {
    return pod.spec().needsNode() && progress == Progress.NONE;
  }

  /** Whether it holds room that it is not about to give up. */
  public boolean isLive() {
    return progress != Progress.NONE
        || (pod.spec().holdsRoom() && !pod.spec().terminating() && !doomed);
  }

  /** Whether it is live, or would be again if its eviction were refused. */
  public boolean mayStay() {
    return isLive() || doomed;
  }

  /** Whether it counts toward the minimum whatever becomes of the plans. Finished work does. */
  public boolean isSecured() {
    return (isLive() && progress != Progress.PLANNED)
        || pod.spec().phase() == PodSpec.Phase.SUCCEEDED;
  }

  /** Why this pod cannot be planned now, whatever room there is, or null. */
  public @Nullable String hindrance(long now) {
    String obstacle = membership().obstacle();
    String trouble = obstacle != null ? obstacle : setbacks.standingAt(now, gang.isBroken());
    return trouble == null ? null : "pod " + pod.name() + " " + trouble;
  }

  /** The reason for waiting that the pod was last given. */
  public @Nullable String toldReason() {
    return toldReason;
  }

  public void setToldReason(@Nullable String reason) {
    toldReason = reason;
  }
}
