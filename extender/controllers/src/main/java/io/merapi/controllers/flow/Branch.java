package io.merapi.controllers.flow;

import java.util.List;
import java.util.Optional;

/** A choice of steps by the outcome of another, the subject. An if is a switch with one case. */
record Branch(String subject, List<Arm> arms) {
  /** An {@code else} or a {@code default} is a last arm that always matches. */
  record Arm(Criterion criterion, List<String> steps) {}

  Optional<Arm> choose(Outcome outcome) {
    return arms.stream().filter(arm -> arm.criterion().matches(outcome)).findFirst();
  }

  boolean governs(String step) {
    return arms.stream().anyMatch(arm -> arm.steps().contains(step));
  }
}
