package io.merapi.engine.share;

import io.merapi.engine.spec.NamespaceSpec;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** The namespaces that have gangs or ResourceQuotas. */
public final class Namespaces {
  private final Map<String, Namespace> byName = new HashMap<>();

  /** Returns whether that changed anything. */
  public boolean describe(NamespaceSpec spec) {
    Namespace namespace = byName.computeIfAbsent(spec.name(), Namespace::new);
    boolean changed = namespace.describe(spec);
    forgetIfUnused(namespace);
    return changed;
  }

  /** The namespace of this name, which is kept until the gang leaves it. */
  public Namespace join(String name) {
    Namespace namespace = byName.computeIfAbsent(name, Namespace::new);
    namespace.countGangs(1);
    return namespace;
  }

  public void leave(Namespace namespace) {
    namespace.countGangs(-1);
    forgetIfUnused(namespace);
  }

  public Collection<Namespace> all() {
    return byName.values();
  }

  private void forgetIfUnused(Namespace namespace) {
    if (namespace.isUnused()) {
      byName.remove(namespace.name());
    }
  }
}
