package io.merapi.controllers.owner;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Metadata;
import io.merapi.api.batch.Job;
import io.merapi.kube.Watch;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jobs that concern each owner of one kind, by the owner's key. */
final class OwnedJobs {
  /** The name in the key of orphans that still have the finalizer. No owner can have it. */
  static final String NO_OWNER = "(none)";

  private final KubernetesClient client;
  private final Class<? extends HasMetadata> kind;
  private final Tracking tracking;
  private final Map<String, Map<String, Job>> seen = new HashMap<>();
  private final Map<String, Set<String>> expected = new HashMap<>();

  OwnedJobs(KubernetesClient client, Class<? extends HasMetadata> kind, Tracking tracking) {
    this.client = client;
    this.kind = kind;
    this.tracking = tracking;
  }

  /** Takes in what the watch saw, and returns the keys that it concerns. */
  synchronized List<String> change(@Nullable Job before, @Nullable Job after) {
    Optional<String> oldKey = Optional.ofNullable(before).flatMap(this::keyOf);
    Optional<String> newKey = Optional.ofNullable(after).flatMap(this::keyOf);
    Job job = requireNonNullElse(after, before);
    String name = job.getMetadata().getName();
    oldKey.ifPresent(key ->
        seen.computeIfPresent(
            key,
            (_, jobs) -> {
              jobs.remove(name);
              return jobs.isEmpty() ? null : jobs;
            }));
    newKey.ifPresent(key -> {
      seen.computeIfAbsent(key, _ -> new HashMap<>()).put(name, job);
      stopExpecting(key, name);
    });
    return Stream.concat(oldKey.stream(), newKey.stream()).distinct().toList();
  }

  /** Call this before creating a job, since a request that fails may yet have had its effect. */
  synchronized void expect(String key, String name) {
    expected.computeIfAbsent(key, _ -> new HashSet<>()).add(name);
  }

  /**
   * Those that the watch has shown, by name. Any other that is named or expected is asked of the
   * API server, so that a slow watch never makes a job seem absent.
   */
  List<Job> of(String key, List<String> named) {
    Map<String, Job> jobs;
    Set<String> missing = new HashSet<>(named);
    synchronized (this) {
      jobs = new TreeMap<>(seen.getOrDefault(key, Map.of()));
      missing.addAll(expected.getOrDefault(key, Set.of()));
    }
    missing.removeAll(jobs.keySet());
    for (String name : missing) {
      Job job =
          client
              .resources(Job.class)
              .inNamespace(key.substring(0, key.indexOf('/')))
              .withName(name)
              .get();
      if (job != null && keyOf(job).filter(key::equals).isPresent()) {
        jobs.put(name, job);
      } else {
        stopExpecting(key, name);
      }
    }
    return List.copyOf(jobs.values());
  }

  private synchronized void stopExpecting(String key, String name) {
    expected.computeIfPresent(
        key,
        (_, names) -> {
          names.remove(name);
          return names.isEmpty() ? null : names;
        });
  }

  private Optional<String> keyOf(Job job) {
    return Metadata.controller(job)
        .filter(owner ->
            HasMetadata.getKind(kind).equals(owner.getKind())
                && HasMetadata.getApiVersion(kind).equals(owner.getApiVersion()))
        .map(OwnerReference::getName)
        .or(() -> tracking.holds(job) ? Optional.of(NO_OWNER) : Optional.empty())
        .map(name -> Watch.key(job.getMetadata().getNamespace(), name));
  }
}
