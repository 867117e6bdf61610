package io.merapi.cli.scenario;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Durations;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.PodGroupNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Makes a workload of each PodGroup that has pods which have not ended. */
final class StoredWorkloads {
  /** How long after the start it is submitted. */
  static final String SUBMIT_AFTER = "merapi.io/simulated-submit";

  static final String RUN_TIME = "merapi.io/simulated-run-time";

  private final Store store;
  private final Translation translation;

  StoredWorkloads(Store store, Translation translation) {
    this.store = store;
    this.translation = translation;
  }

  /** Gives each group that no API server has stored the time of its submission. */
  static void date(Store store, long start) {
    for (PodGroup group : store.all(PodGroup.class)) {
      Optional<Long> delay = timeOf(group, SUBMIT_AFTER);
      if (delay.isPresent() || group.getMetadata().getCreationTimestamp() == null) {
        group
            .getMetadata()
            .setCreationTimestamp(Instant.ofEpochMilli(start + delay.orElse(0L)).toString());
      }
    }
  }

  List<Workload> all(Consumer<String> warnings) {
    Map<GroupRef, List<PodSpec>> members = new LinkedHashMap<>();
    for (PodSpec pod : List.copyOf(translation.pods())) {
      if (pod.membership() != null) {
        members.computeIfAbsent(pod.membership().group(), _ -> new ArrayList<>()).add(pod);
      }
    }
    List<Workload> workloads = new ArrayList<>();
    for (Event.PutGroup group : List.copyOf(translation.groups())) {
      List<PodSpec> pods =
          Objects.requireNonNullElse(members.remove(group.group().ref()), List.of());
      if (!pods.stream().allMatch(PodSpec::hasEnded)) {
        workloads.add(workloadOf(group, pods));
      }
    }
    members
        .keySet()
        .forEach(ref ->
            warnings.accept(
                "the pods of PodGroup %s/%s are left out, as it does not exist"
                    .formatted(ref.namespace(), ref.name())));
    return workloads;
  }

  private Workload workloadOf(Event.PutGroup put, List<PodSpec> pods) {
    GroupSpec group = put.group();
    PodGroup stored =
        store.find(PodGroup.class, group.ref().namespace(), group.ref().name()).orElseThrow();
    Pod first = storedOf(pods.getFirst());
    String name =
        Metadata.controller(stored)
            .or(() -> Metadata.controller(first).filter(_ -> PodGroupNames.isAutomatic(first)))
            .map(OwnerReference::getName)
            .orElse(
                PodGroupNames.isAutomatic(first)
                    ? pods.getFirst().ref().name()
                    : group.ref().name());
    Optional<Long> runTime =
        Stream.concat(
                timeOf(stored, RUN_TIME)
                    .or(() -> Optional.ofNullable(group.terms().runningEstimate()))
                    .stream(),
                pods.stream().map(pod -> pod.times().activeDeadline()).filter(Objects::nonNull))
            .min(Comparator.naturalOrder());
    List<Workload.Replica> replicas =
        pods.stream().map(pod -> new Workload.Replica(pod, remade(pod))).toList();
    return new Workload(
        group.ref().namespace() + "/" + name,
        put,
        () -> replicas,
        group.createdAt(),
        runTime.orElse(null));
  }

  /** Of a bound pod, the engine is not told the rules by which it was placed. */
  private PodSpec remade(PodSpec pod) {
    if (!pod.holdsRoom()) {
      return pod;
    }
    Pod copy = store.copyOf(storedOf(pod));
    copy.getMetadata().setUid(pod.ref().uid() + "-again");
    copy.getMetadata()
        .getAnnotations()
        .put(Names.GROUP_NAME, Objects.requireNonNull(pod.membership()).group().name());
    copy.getSpec().setNodeName(null);
    copy.setStatus(null);
    PodClaims.makeFor(copy, store).forEach(translation::put);
    return translation.describe(copy);
  }

  private Pod storedOf(PodSpec pod) {
    return store.find(Pod.class, pod.ref().namespace(), pod.ref().name()).orElseThrow();
  }

  private static Optional<Long> timeOf(PodGroup group, String annotation) {
    try {
      return Metadata.annotation(group, annotation)
          .map(text -> Math.max(0, Durations.parse(text).toMillis()));
    } catch (IllegalArgumentException failure) {
      throw new Failure(
          Exit.BAD_INPUT, "%s of %s".formatted(annotation, Store.titleOf(group)), failure);
    }
  }
}
