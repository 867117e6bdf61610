package io.merapi.engine.queue;

import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every queue, in one tree. Changes are only noted, until {@link #arrange} is called. */
public final class Queues {
  private final ResourceIndex resources;
  private final Tally clusterSize;
  private final Supplier<Tally> clusterFree;
  private final Supplier<Policy> policy;
  private final Queue root;
  private final Map<String, Queue> byName = new TreeMap<>();
  private boolean isStale;
  private @Nullable Amounts sizeForGuarantees;

  public Queues(
      ResourceIndex resources,
      Tally clusterSize,
      Supplier<Tally> clusterFree,
      Supplier<Policy> policy) {
    this.resources = resources;
    this.clusterSize = clusterSize;
    this.clusterFree = clusterFree;
    this.policy = policy;
    root = new Queue(QueueSpec.ROOT, Policy.DEFAULT, resources);
    byName.put(QueueSpec.ROOT, root);
  }

  public Queue root() {
    return root;
  }

  public Collection<Queue> all() {
    return Collections.unmodifiableCollection(byName.values());
  }

  /** Adds or changes a queue; with no spec, removes it. Returns whether that changed anything. */
  public boolean describe(String name, @Nullable QueueSpec spec) {
    Queue known = byName.get(name);
    if (Objects.equals(known == null ? null : known.spec(), spec)) {
      return false;
    }
    obtain(name).describe(spec, resources);
    isStale = true;
    return true;
  }

  public void notePolicyChanged() {
    isStale = true;
  }

  /**
   * Links the tree and grants the guarantees, if they are out of date. Returns whether they were.
   */
  public boolean arrange() {
    if (!isStale
        && (sizeForGuarantees == null || sizeForGuarantees.equals(clusterSize.snapshot()))) {
      return false;
    }
    List<Queue> byAge =
        byName.values().stream()
            .filter(queue -> queue.spec() != null)
            .sorted(Comparator.comparingLong(queue -> specOf(queue).createdAt()))
            .toList();
    for (Queue queue : byName.values()) {
      queue.faults().clear();
      queue.guarantee().clear();
      queue.setWeight(1);
      queue.moveUnder(queue.equals(root) ? null : root);
    }
    Parentage parentage = new Parentage(byAge.stream().map(Queues::specOf).toList());
    // The oldest goes last, and so has the last word on the weight of an implied level.
    byAge.reversed().forEach(queue -> link(queue, parentage));
    root.inherit(policy.get(), resources);
    List.copyOf(byName.values()).forEach(this::forgetIfUnused);
    byAge.forEach(this::checkCapability);
    grantGuarantees(byAge);
    isStale = false;

    return true;
  }

  /** The queue of this name, which is kept until the gang leaves it. */
  public Queue join(String name) {
    Queue queue = obtain(name);
    queue.countGangs(1);
    return queue;
  }

  public void leave(Queue queue) {
    queue.countGangs(-1);
    isStale |= queue.isUnused();
  }

  /**
   * The first limit that a demand would pass, of this queue, an ancestor or the cluster, or null.
   */
  public @Nullable Overrun findOverrun(Queue queue, Amounts demand) {
    return Overrun.find(queue, demand, false, resources, clusterFree);
  }

  /** The same, counting what is promised as taken. */
  public @Nullable Overrun findOverrunBesidePromises(Queue queue, Amounts demand) {
    return Overrun.find(queue, demand, true, resources, clusterFree);
  }

  /**
   * Null if a pod's cards keep it within every limit, or else words that can follow "3 nodes with".
   */
  public @Nullable String describeOverrunOnCards(Queue queue, Amounts taken) {
    Overrun overrun = findOverrun(queue, taken);
    return overrun == null ? null : "cards on which " + overrun.describe("it", resources);
  }

  private void link(Queue queue, Parentage parentage) {
    QueueSpec spec = specOf(queue);
    queue.setWeight(spec.weight());
    if (queue.equals(root)) {
      return;
    }
    if (Parentage.namesAParent(spec)) {
      String fault = parentage.faultOf(spec);
      if (fault == null) {
        queue.moveUnder(byName.get(spec.parent()));
      } else {
        queue.faults().add(fault + ", so it counts as a child of root");
      }
    } else if (policy.get().sharing() == Policy.Sharing.HIERARCHICAL_DRF
        && !spec.hierarchy().isEmpty()) {
      Queue above = root;
      for (QueueSpec.Level level : Parentage.impliedAbove(spec)) {
        Queue implied = obtain(above.name() + "/" + level.name());
        implied.setWeight(level.weight());
        implied.moveUnder(above);
        above = implied;
      }
      queue.setWeight(spec.hierarchy().getLast().weight());
      queue.moveUnder(above);
    }
  }

  private void checkCapability(Queue queue) {
    for (int resource : queue.limitedResources()) {
      Queue tightest =
          Collections.min(queue.lineage(), Comparator.comparingLong(each -> each.limit(resource)));
      if (tightest.limit(resource) < queue.limit(resource)) {
        queue
            .faults()
            .add(
                "its capability of %s %s is capped at the %s of queue %s"
                    .formatted(
                        resources.format(resource, queue.limit(resource)),
                        resources.nameOf(resource),
                        resources.format(resource, tightest.limit(resource)),
                        tightest.name()));
      }
    }
  }

  private void grantGuarantees(List<Queue> byAge) {
    Set<String> names = new TreeSet<>();
    byAge.forEach(queue -> names.addAll(specOf(queue).guarantee().amounts().keySet()));
    for (String name : names) {
      int resource = resources.positionOf(name);
      byAge.forEach(new Grants(resources, resource, clusterSize.get(resource))::grant);
    }
    sizeForGuarantees = names.isEmpty() ? null : clusterSize.snapshot();
  }

  private static QueueSpec specOf(Queue queue) {
    return Objects.requireNonNull(queue.spec());
  }

  private Queue obtain(String name) {
    Queue queue = byName.get(name);
    if (queue == null) {
      queue = new Queue(name, policy.get(), resources);
      queue.moveUnder(root);
      queue.inherit(policy.get(), resources);
      byName.put(name, queue);
    }
    return queue;
  }

  private void forgetIfUnused(Queue queue) {
    if (queue.isUnused()) {
      queue.moveUnder(null);
      byName.remove(queue.name());
    }
  }
}
