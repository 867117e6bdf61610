package io.merapi.server.consultation;

import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.Resources;

/** Something to ask the service. Those that would ask equal questions share one answer. */
sealed interface Question {
  /** Which nodes will do for the like pods of a gang, and which are best? */
  record Placement(GroupRef group, String role, Resources request, NodeRule ownRule)
      implements Question {}

  /** May this group be admitted? */
  record Admission(GroupRef group, String uid) implements Question {}

  /** Would this group be ready to start, if its waiting pods were placed? */
  record Readiness(GroupRef group, String uid) implements Question {}

  /** Has this queue had too much? */
  record Overuse(String queue) implements Question {}
}
