package io.merapi.controllers.job;

import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.numa.IdSet;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A set of slots, written as {@code master=0;worker=0-3,8}. */
record Slots(SortedMap<String, IdSet> byTask) {
  static final Slots NONE = new Slots(new TreeMap<>());

  Slots {
    byTask = new TreeMap<>(byTask);
    byTask.values().removeIf(IdSet::isEmpty);
  }

  static Slots of(Stream<Slot> slots) {
    return new Slots(
        slots.collect(
            Collectors.groupingBy(
                Slot::task,
                TreeMap::new,
                Collectors.collectingAndThen(
                    Collectors.toList(), same -> IdSet.of(same.stream().mapToInt(Slot::index))))));
  }

  static Slots of(TaskSpec task) {
    return range(task.name(), 0, task.replicas());
  }

  static Slots of(JobSpec spec) {
    return spec.tasks().stream().map(Slots::of).reduce(NONE, Slots::plus);
  }

  static Slots range(String task, int from, int until) {
    return new Slots(
        new TreeMap<>(
            Map.of(task, IdSet.of(IntStream.range(from, Math.min(until, Slot.MOST_PER_TASK))))));
  }

  /** Bad text gives an {@link IllegalArgumentException}. */
  static Slots parse(String text) {
    if (text.isEmpty()) {
      return NONE;
    }
    SortedMap<String, IdSet> byTask = new TreeMap<>();
    for (String part : text.split(";", -1)) {
      int equals = part.indexOf('=');
      if (equals < 1) {
        throw new IllegalArgumentException("'%s' is not a set such as worker=0-3".formatted(part));
      }
      byTask.put(part.substring(0, equals), IdSet.parse(part.substring(equals + 1)));
    }
    return new Slots(byTask);
  }

  boolean isEmpty() {
    return byTask.isEmpty();
  }

  int size() {
    return byTask.values().stream().mapToInt(IdSet::size).sum();
  }

  int countIn(TaskSpec task) {
    return indexes(task.name()).size();
  }

  boolean contains(Slot slot) {
    return indexes(slot.task()).contains(slot.index());
  }

  boolean containsAll(Slots other) {
    return other.minus(this).isEmpty();
  }

  boolean overlaps(Slots other) {
    return !within(other).isEmpty();
  }

  Stream<Slot> stream() {
    return byTask.entrySet().stream()
        .flatMap(
            task -> task.getValue().stream().mapToObj(index -> new Slot(task.getKey(), index)));
  }

  Slots plus(Slots other) {
    SortedMap<String, IdSet> union = new TreeMap<>(byTask);
    other.byTask.forEach((task, indexes) -> union.merge(task, indexes, IdSet::plus));
    return new Slots(union);
  }

  Slots minus(Slots other) {
    SortedMap<String, IdSet> rest = new TreeMap<>(byTask);
    rest.replaceAll((task, indexes) -> indexes.minus(other.indexes(task)));
    return new Slots(rest);
  }

  Slots within(Slots other) {
    return minus(minus(other));
  }

  @Override
  public String toString() {
    return byTask.entrySet().stream()
        .map(task -> task.getKey() + "=" + task.getValue())
        .collect(Collectors.joining(";"));
  }

  private IdSet indexes(String task) {
    return byTask.getOrDefault(task, IdSet.EMPTY);
  }
}
