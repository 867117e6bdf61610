package io.merapi.server.insight;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.PodGroupNames;
import io.merapi.api.batch.Job;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.spec.GroupRef;
import io.merapi.kube.Watch;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the PodGroup of a job or a pod, and the name by which people know a PodGroup. */
public record Subjects(Watch<PodGroup> groups, Watch<Pod> pods) {
  /** With the uid of the pod, if it was a pod that was asked about. */
  record Subject(GroupRef group, @Nullable String podUid) {}

  Subject ofJob(String namespace, String name) {
    return groups.list().stream()
        .filter(group -> group.getMetadata().getNamespace().equals(namespace))
        .filter(
            group -> Job.ownerOf(group).filter(owner -> owner.getName().equals(name)).isPresent())
        .max(Comparator.comparing(group -> group.getMetadata().getCreationTimestamp()))
        .map(group -> new Subject(new GroupRef(namespace, group.getMetadata().getName()), null))
        .orElseThrow(() ->
            Rejection.notFound(
                "job %s has no PodGroup in namespace %s".formatted(name, namespace)));
  }

  Subject ofPod(String namespace, String name) {
    return pods.get(namespace, name)
        .map(pod ->
            new Subject(new GroupRef(namespace, PodGroupNames.of(pod)), pod.getMetadata().getUid()))
        .orElseThrow(() ->
            Rejection.notFound("there is no pod %s in namespace %s".formatted(name, namespace)));
  }

  Optional<String> lastEvictionOf(GroupRef ref) {
    return groups
        .get(ref.namespace(), ref.name())
        .flatMap(group -> Metadata.annotation(group, Names.LAST_EVICTED));
  }

  /** That of its owner, where its own is made of a uid. */
  Optional<String> ownerOf(GroupRef ref) {
    return groups
        .get(ref.namespace(), ref.name())
        .flatMap(Metadata::controller)
        .filter(owner -> ref.name().contains(owner.getUid()))
        .map(OwnerReference::getName);
  }

  String nameOf(GroupRef ref) {
    return ownerOf(ref).orElse(ref.name());
  }
}
