package io.merapi.engine.world;

import io.merapi.engine.spec.Blueprint;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.SubGroupRule;
import io.merapi.engine.spec.TaskTopology;
import io.merapi.engine.spec.TopologyWish;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A PodGroup and its pods NAME-0, NAME-1 and so on. Unless told otherwise, it needs them all. */
public final class GangDraft {
  private final String name;
  private final List<PodSpec> pods = new ArrayList<>();
  private final Map<String, Integer> minTaskMember = new HashMap<>();
  private final List<SubGroupRule> subGroups = new ArrayList<>();
  private @Nullable Integer minMember;
  private String minResources = "";
  private String queue = "default";
  private int priority;
  private @Nullable TopologyWish topology;
  private String namespace = PodDraft.NAMESPACE;
  private @Nullable Long estimate;
  private @Nullable Long slaWaitingTime;
  private boolean preemptable = true;
  private boolean mayEvictOthers = true;
  private GroupTerms.@Nullable Count minAvailable;
  private GroupTerms.@Nullable Count maxUnavailable;
  private TaskTopology tasks = TaskTopology.NONE;
  private boolean isOfAJob;
  private @Nullable String hint;
  private @Nullable String fault;
  private @Nullable String dismissal;
  private @Nullable Long rescheduledAt;
  private @Nullable Long heldUntil;

  private GangDraft(String name) {
    this.name = name;
  }

  public static GangDraft gang(String name) {
    return new GangDraft(name);
  }

  public GangDraft pods(int count, String request) {
    return pods(count, PodDraft.pod(request));
  }

  public GangDraft pods(int count, PodDraft pod) {
    for (int index = 0; index < count; index++) {
      pods.add(pod.in(namespace).build(name + "-" + pods.size(), name));
    }
    return this;
  }

  /** Adds a rule for the pods that have the label of its name. */
  public GangDraft subGroups(String name, int size, int minimum, @Nullable TopologyWish wish) {
    subGroups.add(new SubGroupRule(name, size, minimum, HasLabels.of(""), List.of(name), wish));
    return this;
  }

  /** Adds so many subgroups of so many pods each, for the rule of this name. */
  public GangDraft partitions(String rule, int count, int size, PodDraft pod) {
    for (int index = 0; index < count; index++) {
      pods(size, pod.labelled(rule + "=" + index));
    }
    return this;
  }

  public GangDraft minMember(int count) {
    minMember = count;
    return this;
  }

  public GangDraft minTaskMember(String role, int count) {
    minTaskMember.put(role, count);
    return this;
  }

  public GangDraft minResources(String amounts) {
    minResources = amounts;
    return this;
  }

  public GangDraft queue(String queueName) {
    queue = queueName;
    return this;
  }

  public GangDraft priority(int value) {
    priority = value;
    return this;
  }

  public GangDraft withinTier(int tier) {
    return topology(new TopologyWish(true, tier, null));
  }

  public GangDraft topology(TopologyWish wish) {
    topology = wish;
    return this;
  }

  /** Call it before adding pods. Names must differ across namespaces too. */
  public GangDraft in(String namespaceName) {
    namespace = namespaceName;
    return this;
  }

  public GangDraft estimate(long milliseconds) {
    estimate = milliseconds;
    return this;
  }

  public GangDraft slaWaitingTime(long milliseconds) {
    slaWaitingTime = milliseconds;
    return this;
  }

  public GangDraft notPreemptable() {
    preemptable = false;
    return this;
  }

  public GangDraft neverPreempting() {
    mayEvictOthers = false;
    return this;
  }

  public GangDraft minAvailable(GroupTerms.Count count) {
    minAvailable = count;
    return this;
  }

  public GangDraft maxUnavailable(GroupTerms.Count count) {
    maxUnavailable = count;
    return this;
  }

  public GangDraft tasks(TaskTopology wishes) {
    tasks = wishes;
    return this;
  }

  /** A Job controls it, whose templates are its pods. */
  public GangDraft ofAJob() {
    isOfAJob = true;
    return this;
  }

  public GangDraft hint(String words) {
    hint = words;
    return this;
  }

  public GangDraft fault(String words) {
    fault = words;
    return this;
  }

  public GangDraft dismissed(@Nullable String words) {
    dismissal = words;
    return this;
  }

  public GangDraft rescheduledAt(long moment) {
    rescheduledAt = moment;
    return this;
  }

  public GangDraft heldUntil(@Nullable Long moment) {
    heldUntil = moment;
    return this;
  }

  public String name() {
    return name;
  }

  public List<PodSpec> members() {
    return pods;
  }

  public GroupSpec group(long createdAt) {
    int minimum = Objects.requireNonNullElse(minMember, pods.size());
    List<Blueprint.Run> runs = pods.stream().map(pod -> new Blueprint.Run(pod, 1)).toList();
    return new GroupSpec(
        new GroupRef(namespace, name),
        name + "@" + createdAt,
        createdAt,
        queue,
        priority,
        minimum,
        Map.copyOf(minTaskMember),
        Shorthand.resources(minResources),
        topology,
        List.copyOf(subGroups),
        new GroupTerms(
            estimate,
            slaWaitingTime,
            preemptable,
            mayEvictOthers,
            minAvailable,
            maxUnavailable,
            isOfAJob,
            dismissal,
            rescheduledAt,
            heldUntil),
        tasks,
        Map.of(),
        isOfAJob ? new Blueprint(runs, minimum, Map.copyOf(minTaskMember), null) : null,
        hint,
        fault);
  }
}
