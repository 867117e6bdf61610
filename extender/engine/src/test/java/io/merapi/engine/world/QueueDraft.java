package io.merapi.engine.world;

import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A queue in the making. Unless told otherwise, it is an open child of the root with no limits. */
public final class QueueDraft {
  private final String name;
  private final List<QueueSpec.Level> hierarchy = new ArrayList<>();
  private final Map<String, Resources> groupLimits = new TreeMap<>();
  private @Nullable String parent;
  private int weight = 1;
  private int priority;
  private String capability = "";
  private String deserved = "";
  private String guarantee = "";
  private List<String> required = List.of();
  private List<String> preferred = List.of();
  private List<String> forbidden = List.of();
  private List<String> avoided = List.of();
  private QueueSpec.@Nullable Ordering ordering;
  private QueueSpec.@Nullable Placement placement;
  private boolean reclaimable = true;
  private boolean preemptsWithin = true;
  private @Nullable String obstacle;

  private QueueDraft(String name) {
    this.name = name;
  }

  public static QueueDraft queue(String name) {
    return new QueueDraft(name);
  }

  public QueueDraft under(String parentName) {
    parent = parentName;
    return this;
  }

  /** Adds a step to its path for hierarchical DRF. */
  public QueueDraft level(String levelName, int levelWeight) {
    hierarchy.add(new QueueSpec.Level(levelName, levelWeight));
    return this;
  }

  public QueueDraft weight(int value) {
    weight = value;
    return this;
  }

  public QueueDraft priority(int value) {
    priority = value;
    return this;
  }

  public QueueDraft capability(String amounts) {
    capability = amounts;
    return this;
  }

  public QueueDraft deserved(String amounts) {
    deserved = amounts;
    return this;
  }

  public QueueDraft guarantee(String amounts) {
    guarantee = amounts;
    return this;
  }

  public QueueDraft requiring(String... groups) {
    required = List.of(groups);
    return this;
  }

  public QueueDraft preferring(String... groups) {
    preferred = List.of(groups);
    return this;
  }

  public QueueDraft forbidding(String... groups) {
    forbidden = List.of(groups);
    return this;
  }

  public QueueDraft avoiding(String... groups) {
    avoided = List.of(groups);
    return this;
  }

  public QueueDraft limitedIn(String group, String amounts) {
    groupLimits.put(group, Shorthand.resources(amounts));
    return this;
  }

  public QueueDraft ordering(QueueSpec.Ordering value) {
    ordering = value;
    return this;
  }

  public QueueDraft placement(QueueSpec.Placement value) {
    placement = value;
    return this;
  }

  public QueueDraft notReclaimable() {
    reclaimable = false;
    return this;
  }

  public QueueDraft withoutPreemption() {
    preemptsWithin = false;
    return this;
  }

  public QueueDraft closed() {
    obstacle = "is closed";
    return this;
  }

  String name() {
    return name;
  }

  public QueueSpec build(long createdAt) {
    return new QueueSpec(
        name,
        createdAt,
        parent,
        List.copyOf(hierarchy),
        weight,
        priority,
        Shorthand.resources(capability),
        Shorthand.resources(deserved),
        Shorthand.resources(guarantee),
        new NodeGroups(required, preferred, forbidden, avoided, new TreeMap<>(groupLimits)),
        new QueueSpec.Conduct(ordering, placement, reclaimable, preemptsWithin),
        obstacle);
  }
}
