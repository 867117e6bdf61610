package io.merapi.engine.planner;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.PodSpec;

/** Works out a PodGroup's phase, with Volcano's meanings. */
final class Phases {
  private Phases() {}

  /** The gang's next phase, where {@code stuck} says that its minimum has a reason to wait. */
  static GroupPhase next(Gang gang, boolean stuck) {
    GroupPhase phase = gang.phase();
    int holding = gang.bound(PodSpec.Phase.PENDING) + gang.bound(PodSpec.Phase.RUNNING);
    int ended = gang.bound(PodSpec.Phase.SUCCEEDED) + gang.bound(PodSpec.Phase.FAILED);
    boolean reachedMinimum = holding + ended >= gang.minimum().total();
    if (holding > 0) {
      if (stuck && gang.live() > 0) {
        return GroupPhase.UNKNOWN;
      }
      return reachedMinimum
          ? GroupPhase.RUNNING
          : phase == GroupPhase.COMPLETED ? GroupPhase.INQUEUE : phase;
    }
    if (gang.waiting().isEmpty() && gang.live() == 0) {
      // A completed group stays so while its pods are cleared away.
      if (reachedMinimum || phase == GroupPhase.COMPLETED) {
        return GroupPhase.COMPLETED;
      }
    } else if (ended > 0 && gang.isWhole()) {
      return GroupPhase.RUNNING;
    }
    return phase == GroupPhase.PENDING ? phase : GroupPhase.INQUEUE;
  }
}
