package io.merapi.engine.benchmark;

import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.time.Timing;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Plays a stream of jobs through the real engine in virtual time, with binds that take none. */
final class Rehearsal {
  /** A gang that runs for so many milliseconds once it has started. */
  record Job(GangDraft gang, long arrival, long length) {}

  /** When and where a job started, and how much it was granted of the memory of shared GPUs. */
  record Start(Job job, long moment, Set<String> nodes, long cardMemory) {}

  private final Engine engine = new Engine(Timing.DEFAULT);
  private final NavigableMap<Long, List<Runnable>> calendar = new TreeMap<>();
  private final Map<String, Job> jobsByPod = new HashMap<>();
  private final List<Start> starts = new ArrayList<>();
  private final Set<Job> waiting = new HashSet<>();
  private long patience;
  private long now;

  Rehearsal(List<Event> cluster) {
    cluster.forEach(engine::apply);
  }

  /** Has a job deleted once it has waited for so many milliseconds. */
  Rehearsal withdrawingAfter(long milliseconds) {
    patience = milliseconds;
    return this;
  }

  /** Returns once every job that can has run. */
  List<Start> play(List<Job> jobs) {
    jobs.forEach(job -> at(job.arrival(), () -> submit(job)));
    while (!calendar.isEmpty()) {
      now = Math.min(calendar.firstKey(), engine.nextDeadline().orElse(Long.MAX_VALUE));
      engine.setTime(now);
      Optional.ofNullable(calendar.remove(now)).orElse(List.of()).forEach(Runnable::run);
      for (List<Decision> batch = engine.decide(); !batch.isEmpty(); batch = engine.decide()) {
        batch.forEach(this::carryOut);
      }
    }
    return starts;
  }

  private void submit(Job job) {
    engine.apply(new Event.PutGroup(job.gang().group(now), GroupPhase.PENDING, false));
    for (PodSpec pod : job.gang().members()) {
      jobsByPod.put(pod.ref().uid(), job);
      engine.apply(new Event.PutPod(pod));
    }
    waiting.add(job);
    if (patience > 0) {
      at(now + patience, () -> withdraw(job));
    }
  }

  private void withdraw(Job job) {
    if (waiting.remove(job)) {
      delete(job);
    }
  }

  private void carryOut(Decision decision) {
    if (decision instanceof Decision.Nominate(PodRef pod, String node)) {
      engine.filter(pod.uid(), node, Set.of(node));
      engine.arrive(pod.uid(), node);
    } else if (decision instanceof Decision.Bind(List<Decision.Placement> placements, _)) {
      start(placements.stream().collect(Collectors.toMap(each -> each.pod().uid(), each -> each)));
    }
  }

  private void start(Map<String, Decision.Placement> byPod) {
    Job job = jobsByPod.get(byPod.keySet().iterator().next());
    waiting.remove(job);
    for (PodSpec pod : job.gang().members()) {
      Decision.Placement placement = byPod.get(pod.ref().uid());
      engine.apply(
          new Event.PutPod(
              Store.granted(Store.bound(pod, placement.node(), now, Set.of()), placement.grant())));
    }
    starts.add(
        new Start(
            job,
            now,
            byPod.values().stream().map(Decision.Placement::node).collect(Collectors.toSet()),
            byPod.values().stream().mapToLong(each -> each.grant().memory()).sum()));
    at(now + job.length(), () -> delete(job));
  }

  private void delete(Job job) {
    engine.apply(new Event.RemoveGroup(job.gang().group(0).ref()));
    job.gang().members().forEach(pod -> engine.apply(new Event.RemovePod(pod.ref().uid())));
  }

  private void at(long moment, Runnable action) {
    calendar.computeIfAbsent(moment, _ -> new ArrayList<>()).add(action);
  }
}
