package io.merapi.engine.reservation;

import io.merapi.engine.gang.Gang;

/** What reservations need to know of the order in which gangs have their turns. */
public interface Line {
  boolean isAhead(Gang gang, Gang other);

  /** Whether the gang has waited beyond its SLA. */
  boolean isOverdue(Gang gang);
}
