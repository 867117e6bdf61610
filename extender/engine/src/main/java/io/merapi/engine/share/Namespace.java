package io.merapi.engine.share;

import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.NamespaceSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A namespace, as a party to fair share. */
public final class Namespace {
  private final String name;
  private final Tally standing = new Tally();
  private final Tally bound = new Tally();
  private @Nullable NamespaceSpec spec;
  private int gangCount;

  Namespace(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  /** What its gangs hold, in all queues, and are not about to give up. */
  public Tally standing() {
    return standing;
  }

  /** What its bound pods hold. */
  public Tally bound() {
    return bound;
  }

  public List<NamespaceSpec.Quota> quotas() {
    return spec == null ? List.of() : spec.quotas();
  }

  public int weight() {
    return spec == null ? 1 : Math.max(1, spec.weight());
  }

  boolean describe(NamespaceSpec newSpec) {
    boolean changed = newSpec.weight() != weight() || !newSpec.quotas().equals(quotas());
    spec = newSpec;
    return changed;
  }

  void countGangs(int change) {
    gangCount += change;
  }

  boolean isUnused() {
    return gangCount == 0 && weight() == 1 && quotas().isEmpty();
  }
}
