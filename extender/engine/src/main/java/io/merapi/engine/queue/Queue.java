package io.merapi.engine.queue;

import io.merapi.engine.resource.Account;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A queue and what it holds. It exists as soon as a gang names it, with or without its object. The
 * levels that hierarchy annotations imply are queues too, named by their paths.
 */
public final class Queue {
  private final String name;
  private final Books total = new Books();
  private final Books own = new Books();
  private final Set<Queue> children = new LinkedHashSet<>();
  private final Guarantee guarantee = new Guarantee(this);
  private final List<String> faults = new ArrayList<>();
  private @Nullable Queue parent;
  private List<Queue> lineage = List.of(this);
  private @Nullable QueueSpec spec;
  private int weight = 1;
  private Map<Integer, Long> limits = Map.of();
  private NodeGroupRules nodeGroups;
  private int gangCount;

  Queue(String name, Policy policy, ResourceIndex resources) {
    this.name = name;
    this.nodeGroups = new NodeGroupRules(List.of(), policy, resources);
    own.moveUnder(total);
  }

  public String name() {
    return name;
  }

  /** Null while the Queue object does not exist. */
  public @Nullable QueueSpec spec() {
    return spec;
  }

  public QueueSpec.Conduct conduct() {
    return spec == null ? QueueSpec.Conduct.DEFAULT : spec.conduct();
  }

  /**
   * Why it starts nothing, such as "queue research is closed", or null. An ancestor's obstacle is
   * its own.
   */
  public @Nullable String obstacle() {
    for (Queue queue : lineage) {
      if (queue.spec != null && queue.spec.obstacle() != null) {
        return "queue %s %s".formatted(queue.name, queue.spec.obstacle());
      }
    }
    return null;
  }

  public int weight() {
    return weight;
  }

  public int priority() {
    return spec == null ? 0 : spec.priority();
  }

  /** The books of its own gangs and those of the queues below it. */
  public Books total() {
    return total;
  }

  /** The books of its own gangs. */
  public Books own() {
    return own;
  }

  /** The requests of the bound and planned pods, here and below. */
  public Account allocated() {
    return total.allocated();
  }

  /** Null for the root. */
  public @Nullable Queue parent() {
    return parent;
  }

  public Collection<Queue> children() {
    return Collections.unmodifiableSet(children);
  }

  /** This queue and its ancestors, whose limits all apply. The root is last. */
  public List<Queue> lineage() {
    return lineage;
  }

  /** The start of its lineage that another queue does not share. */
  public List<Queue> lineageApartFrom(Queue other) {
    return lineage.stream().takeWhile(queue -> !other.lineage.contains(queue)).toList();
  }

  public Guarantee guarantee() {
    return guarantee;
  }

  public NodeGroupRules nodeGroups() {
    return nodeGroups;
  }

  /** What is inconsistent about it. */
  public List<String> faults() {
    return faults;
  }

  public long limit(int resource) {
    return limits.getOrDefault(resource, Long.MAX_VALUE);
  }

  /** Negative where the limit was lowered below what runs. */
  public long headroom(int resource) {
    return limit(resource) - allocated().total().get(resource);
  }

  /** Whether what one of the two queues takes can count against a limit of the other. */
  public boolean sharesALimitWith(Queue other) {
    return lineage.stream()
        .anyMatch(queue ->
            (!queue.limits.isEmpty() || queue.guarantee.isAnyBelow())
                && other.lineage.contains(queue));
  }

  void describe(@Nullable QueueSpec newSpec, ResourceIndex resources) {
    spec = newSpec;
    limits = new TreeMap<>();
    if (newSpec != null) {
      newSpec
          .capability()
          .amounts()
          .forEach(
              (resource, limit) -> limits.put(resources.positionOf(resource), Math.max(0, limit)));
    }
  }

  Set<Integer> limitedResources() {
    return limits.keySet();
  }

  void setWeight(int value) {
    weight = Math.max(1, value);
  }

  void moveUnder(@Nullable Queue newParent) {
    if (parent != null) {
      parent.children.remove(this);
    }
    parent = newParent;
    total.moveUnder(newParent == null ? null : newParent.total);
    if (newParent != null) {
      newParent.children.add(this);
    }
  }

  /** Works out what this queue and those below it inherit. Call once the tree is linked. */
  void inherit(Policy policy, ResourceIndex resources) {
    lineage =
        parent == null
            ? List.of(this)
            : Stream.concat(Stream.of(this), parent.lineage.stream()).toList();
    nodeGroups = new NodeGroupRules(lineage, policy, resources);
    children.forEach(child -> child.inherit(policy, resources));
  }

  void countGangs(int change) {
    gangCount += change;
  }

  boolean isUnused() {
    return spec == null && gangCount == 0 && children.isEmpty() && parent != null;
  }
}
