package io.merapi.controllers.podgroup;

import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.PodGroupNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.WorkQueue;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates, updates and removes the PodGroups of pods that name none. */
public final class AutomaticPodGroups implements AutoCloseable {
  private static final int WORKERS = 8;

  private final KubernetesClient client;
  private final EventRecorder events;
  private final Watch<PodGroup> groups;
  private final Watch<Namespace> namespaces;
  private final WorkQueue<GroupKey> work;
  private final Members members;
  private final Owners owners;

  public AutomaticPodGroups(
      KubernetesClient client, Watches watches, EventRecorder events, Predicate<Pod> ours) {
    this.client = client;
    this.events = events;
    groups = watches.of(PodGroup.class);
    namespaces = watches.of(Namespace.class);
    work = new WorkQueue<>("automatic-podgroups", this::reconcile);
    members = new Members(ours);
    owners = new Owners(watches, members, work::add);
    watches.of(Pod.class).listen(this::podChanged);
    groups.listen((before, after) ->
        either(before, after)
            .map(GroupKey::of)
            .filter(key -> PodGroupNames.looksAutomatic(key.name()))
            .forEach(work::add));
    namespaces.listen((_, namespace) -> {
      if (namespace != null) {
        members.groupsIn(Watch.key(namespace)).forEach(work::add);
      }
    });
  }

  public void start() {
    work.start(WORKERS);
  }

  @Override
  public void close() {
    work.close();
  }

  private void podChanged(@Nullable Pod before, @Nullable Pod after) {
    members.update(before, after);
    either(before, after).filter(members::isMember).map(GroupKey::ofMember).forEach(work::add);
    if (isPlaced(before) != isPlaced(after)) {
      either(before, after).forEach(owners::placementChanged);
    }
  }

  private static boolean isPlaced(@Nullable Pod pod) {
    return pod != null && Stage.of(pod) == Stage.PLACED;
  }

  private static <T> Stream<T> either(@Nullable T before, @Nullable T after) {
    return Stream.concat(Stream.ofNullable(before), Stream.ofNullable(after));
  }

  private void reconcile(GroupKey key) {
    Optional<PodGroup> existing = groups.get(key.namespace(), key.name());
    Census census = members.census(key);
    Optional<Owner> owner =
        census.sample() == null ? existing.flatMap(owners::of) : owners.of(census.sample());
    Decision decision =
        new GroupPlanner(existing.orElse(null), census)
            .decide(owner.orElse(null), namespaces.get(key.namespace()).orElse(null));
    try {
      switch (decision) {
        case Decision.Leave _ -> {}
        case Decision.Remove remove -> remove(remove.group());
        case Decision.Ensure ensure ->
            existing.ifPresentOrElse(group -> update(group, ensure), () -> create(ensure));
      }
    } catch (KubernetesClientException failure) {
      // The news of a group's deletion brings its key back.
      boolean wasDeleted = existing.isPresent() && Failures.isGone(failure);
      if (!wasDeleted && !Failures.isNamespaceTerminating(failure)) {
        throw failure;
      }
    }
  }

  private void create(Decision.Ensure ensure) {
    warn(client.resource(ensure.group()).create(), ensure);
  }

  private void update(PodGroup existing, Decision.Ensure ensure) {
    PodGroup wanted = ensure.group();
    MergePatch<PodGroup> patch =
        MergePatch.of(existing)
            .change(existing.getSpec(), wanted.getSpec(), "spec")
            .change(
                Metadata.annotations(existing),
                Metadata.annotations(wanted),
                "metadata",
                "annotations")
            .change(Metadata.labels(existing), Metadata.labels(wanted), "metadata", "labels");
    if (patch.isEmpty()) {
      return;
    }
    // The precondition makes a stale cache fail here, before it could repeat a warning.
    patch.ifUnchanged().apply(client);
    if (!Metadata.annotation(existing, Names.WAITING_HINT)
        .equals(Metadata.annotation(wanted, Names.WAITING_HINT))) {
      warn(existing, ensure);
    }
  }

  private void warn(PodGroup group, Decision.Ensure ensure) {
    Decision.Warning warning = ensure.warning();
    if (warning != null) {
      events.warning(group, warning.reason(), warning.message());
      events.warning(ensure.subject(), warning.reason(), warning.message());
    }
  }

  /** By hand, since fabric8's own delete has no UID precondition to spare a successor. */
  private void remove(PodGroup group) {
    ObjectMeta metadata = group.getMetadata();
    client.raw(
        "/apis/%s/namespaces/%s/%s/%s"
            .formatted(
                group.getApiVersion(),
                metadata.getNamespace(),
                group.getPlural(),
                metadata.getName()),
        "DELETE",
        new DeleteOptionsBuilder()
            .withNewPreconditions()
            .withUid(metadata.getUid())
            .endPreconditions()
            .build());
  }
}
