package io.merapi.engine.reservation;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.gang.Gang;

/** What reservations need to know of the order in which gangs have their turns. */
public interface Line {
  /** Whether the first may take a reservation that has yet to collect room from the second. */
  boolean isAhead(Goal goal, Goal holder);

  /** Whether the gang has waited beyond its SLA. */
  boolean isOverdue(Gang gang);
}
