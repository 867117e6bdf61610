package io.merapi.hub.member;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.hub.HubNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.kube.Failures;
import io.merapi.kube.Requests;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * What the hub has made in one member, for as long as that answers. Nothing else of it is watched
 * but its queues, so its pods and nodes cost the hub nothing.
 */
public final class Copies implements AutoCloseable {
  private static final Duration TIME_TO_LIST = Duration.ofSeconds(30);

  private final KubernetesClient client;
  private final InstantSource clock;
  private final Instant newUntil;
  private final Watches watches;
  private final Watch<Job> jobs;
  private final Watch<PodGroup> groups;
  private final Watch<Queue> queues;

  /** Made here, and not yet shown by the watch. */
  private final Cache<String, Job> fresh =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofSeconds(5)).build();

  /** Those that it has been seen to have, for as long as it is new. */
  private final Set<String> met = ConcurrentHashMap.newKeySet();

  Copies(KubernetesClient client, Members.Settings settings) {
    this.client = client;
    clock = settings.clock();
    newUntil = clock.instant().plus(settings.timeout());
    String hubId = settings.hubId();
    watches = new Watches(client);
    jobs = watches.labelled(Job.class, HubNames.HUB + "=" + hubId);
    groups = watches.labelled(PodGroup.class, HubNames.HUB + "=" + hubId);
    queues = watches.of(Queue.class);
  }

  /** Throws if they cannot be listed, or not in time. */
  void fill() {
    CompletableFuture.runAsync(watches::start, Thread::startVirtualThread)
        .orTimeout(TIME_TO_LIST.toSeconds(), TimeUnit.SECONDS)
        .join();
  }

  /** The first hears of each copy and of its PodGroup, which has its annotations. */
  void listen(Consumer<HasMetadata> onCopy, Runnable onQueue) {
    jobs.listen((before, after) -> {
      Job copy = Objects.requireNonNullElse(after, before);
      if (isNew()) {
        met.add(Watch.key(copy));
      } else {
        met.clear();
      }
      fresh.invalidate(Watch.key(copy));
      onCopy.accept(copy);
    });
    groups.listen((before, after) -> onCopy.accept(Objects.requireNonNullElse(after, before)));
    queues.listen((before, after) -> {
      if (before == null
          || after == null
          || !Objects.equals(
              before.getMetadata().getGeneration(), after.getMetadata().getGeneration())) {
        onQueue.run();
      }
    });
  }

  public KubernetesClient client() {
    return client;
  }

  public Optional<Job> find(String namespace, String name) {
    return jobs.get(namespace, name)
        .or(() -> Optional.ofNullable(fresh.getIfPresent(Watch.key(namespace, name))));
  }

  /**
   * A member that has lately been reached, and has never shown a copy, may be another cluster than
   * the one that runs it: its registration may have been given the wrong kubeconfig.
   */
  public boolean cannotAccountFor(String namespace, String name) {
    return isNew() && !met.contains(Watch.key(namespace, name)) && find(namespace, name).isEmpty();
  }

  public Optional<PodGroup> groupOf(Job copy) {
    return groups.get(copy.getMetadata().getNamespace(), JobNames.podGroup(copy));
  }

  /** Asks the member itself. The Job may be anyone's. */
  public Optional<Job> fetch(String namespace, String name) {
    return Optional.ofNullable(
        client.resources(Job.class).inNamespace(namespace).withName(name).get());
  }

  public Optional<PodGroup> fetchGroupOf(Job copy) {
    return Optional.ofNullable(
        client
            .resources(PodGroup.class)
            .inNamespace(copy.getMetadata().getNamespace())
            .withName(JobNames.podGroup(copy))
            .get());
  }

  public void create(Job copy) {
    Job stored = client.resource(copy).create();
    fresh.put(Watch.key(stored), stored);
    if (jobs.get(Watch.key(stored)).isPresent()) {
      fresh.invalidate(Watch.key(stored));
    }
  }

  /** It stays until its pods have gone, and so keeps its successor waiting. */
  public void delete(Job copy) {
    if (!copy.isMarkedForDeletion()) {
      Failures.unlessGone(() -> Requests.deleteInForeground(client, copy));
    }
  }

  List<Queue> queues() {
    return queues.list();
  }

  int count() {
    return jobs.list().size();
  }

  @Override
  public void close() {
    watches.close();
  }

  private boolean isNew() {
    return clock.instant().isBefore(newUntil);
  }
}
