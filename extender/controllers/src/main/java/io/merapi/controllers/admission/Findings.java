package io.merapi.controllers.admission;

import io.merapi.api.Fault;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** What the rules have to say about an object. A fault refuses it, and a warning does not. */
final class Findings {
  private final Set<Fault> faults = new LinkedHashSet<>();
  private final Set<Fault> warnings = new LinkedHashSet<>();

  static Findings of(Collection<Fault> faults) {
    Findings findings = new Findings();
    findings.faults.addAll(faults);
    return findings;
  }

  List<Fault> faults() {
    return List.copyOf(faults);
  }

  List<Fault> warnings() {
    return List.copyOf(warnings);
  }

  boolean isEmpty() {
    return faults.isEmpty() && warnings.isEmpty();
  }

  void fault(String path, String message) {
    faults.add(new Fault(path, message));
  }

  void warn(String path, String message) {
    warnings.add(new Fault(path, message));
  }

  Findings and(Findings others) {
    faults.addAll(others.faults);
    warnings.addAll(others.warnings);
    return this;
  }

  /** Drops what was already so, since an old fault must not block an unrelated change. */
  Findings beyond(Findings earlier) {
    faults.removeAll(earlier.faults);
    warnings.removeAll(earlier.warnings);
    return this;
  }

  /** The same findings, for an object that lies within another. */
  Findings relocated(UnaryOperator<String> newPath) {
    Findings moved = new Findings();
    faults.forEach(fault -> moved.fault(newPath.apply(fault.path()), fault.message()));
    warnings.forEach(warning -> moved.warn(newPath.apply(warning.path()), warning.message()));
    return moved;
  }
}
