package io.merapi.engine.queue;

import io.merapi.engine.resource.Account;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A queue and what it holds. It exists as soon as a gang names it, with or without its object. */
public final class Queue {
  private final String name;
  private final @Nullable Queue parent;
  private final Account allocated = new Account();
  private final Account promised = new Account();
  private @Nullable QueueSpec spec;
  private Map<Integer, Long> limits = Map.of();
  private NodeGroupRules nodeGroups =
      new NodeGroupRules(List.of(), Policy.DEFAULT, new ResourceIndex());
  private int gangCount;

  Queue(String name, @Nullable Queue parent) {
    this.name = name;
    this.parent = parent;
    if (parent != null) {
      allocated.moveUnder(parent.allocated);
      promised.moveUnder(parent.promised);
    }
  }

  public String name() {
    return name;
  }

  /** Null while the Queue object does not exist. */
  public @Nullable QueueSpec spec() {
    return spec;
  }

  /** The requests of its bound and planned pods. */
  public Account allocated() {
    return allocated;
  }

  /** What its started gangs declared in minResources and have yet to ask for. */
  public Account promised() {
    return promised;
  }

  /** This queue and its ancestors, whose limits all apply. */
  public List<Queue> lineage() {
    return parent == null ? List.of(this) : List.of(this, parent);
  }

  public NodeGroupRules nodeGroups() {
    return nodeGroups;
  }

  public long limit(int resource) {
    return limits.getOrDefault(resource, Long.MAX_VALUE);
  }

  /** Negative where the limit was lowered below what runs. */
  public long headroom(int resource) {
    return limit(resource) - allocated.total().get(resource);
  }

  void describe(@Nullable QueueSpec newSpec, ResourceIndex resources) {
    spec = newSpec;
    nodeGroups = new NodeGroupRules(lineage(), Policy.DEFAULT, resources);
    limits = new HashMap<>();
    if (newSpec != null) {
      newSpec
          .capability()
          .amounts()
          .forEach(
              (resource, limit) -> limits.put(resources.positionOf(resource), Math.max(0, limit)));
    }
  }

  void countGangs(int change) {
    gangCount += change;
  }

  boolean isUnused() {
    return spec == null && gangCount == 0 && parent != null;
  }
}
