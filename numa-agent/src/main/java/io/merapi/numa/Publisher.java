package io.merapi.numa;

import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.Metadata;
import io.merapi.api.numa.NumaDetails;
import io.merapi.api.numa.Numatopology;
import io.merapi.api.numa.NumatopologySpec;
import io.merapi.kube.Failures;
import io.merapi.numa.report.Report;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Keeps the node's Numatopology as it should be, and writes only when it is not. */
final class Publisher {
  private final KubernetesClient client;
  // The watch's latest, or our own write until the watch shows that.
  private final AtomicReference<@Nullable Numatopology> stored = new AtomicReference<>();
  private final AtomicLong writes = new AtomicLong();
  private @Nullable Written last;

  /** Older CRDs prune podAllocations, so what is stored need not be what was sent. */
  private record Written(Report sent, NumatopologySpec kept) {}

  Publisher(KubernetesClient client) {
    this.client = client;
  }

  void saw(@Nullable Numatopology object) {
    stored.set(object);
  }

  long writes() {
    return writes.get();
  }

  /** What this process last wrote, or else the one before it. */
  @Nullable NumaDetails previous() {
    if (last != null) {
      return last.sent().details();
    }
    try {
      return Optional.ofNullable(stored.get()).flatMap(NumaDetails::of).orElse(null);
    } catch (IllegalArgumentException _) {
      return null; // It is about to be replaced.
    }
  }

  void publish(Report report, Node node) {
    Numatopology before = stored.get();
    Numatopology wanted = report.named(node.getMetadata().getName());
    wanted
        .getMetadata()
        .setOwnerReferences(
            List.of(
                new OwnerReference(
                    "v1",
                    null,
                    null,
                    "Node",
                    node.getMetadata().getName(),
                    node.getMetadata().getUid())));
    if (before != null && isCurrent(before, wanted, report)) {
      last = new Written(report, before.getSpec());
      return;
    }
    try {
      writes.incrementAndGet();
      Numatopology after =
          before == null ? client.resource(wanted).create() : replace(before, wanted);
      last = new Written(report, after.getSpec());
      stored.compareAndSet(before, after);
    } catch (KubernetesClientException failure) {
      // Then the watch has news, which starts another turn.
      if (!Failures.isConflict(failure) && !(before != null && Failures.isGone(failure))) {
        throw failure;
      }
    }
  }

  private boolean isCurrent(Numatopology object, Numatopology wanted, Report report) {
    return (object.getSpec().equals(report.spec())
            || new Written(report, object.getSpec()).equals(last))
        && Metadata.annotation(object, NumaDetails.ANNOTATION)
            .equals(Metadata.annotation(wanted, NumaDetails.ANNOTATION))
        && wanted
            .getMetadata()
            .getOwnerReferences()
            .equals(object.getMetadata().getOwnerReferences());
  }

  /** The labels and annotations of others stay. */
  private Numatopology replace(Numatopology before, Numatopology wanted) {
    wanted.setMetadata(
        before.getMetadata().toBuilder()
            .addToAnnotations(wanted.getMetadata().getAnnotations())
            .withOwnerReferences(wanted.getMetadata().getOwnerReferences())
            // This clears them. With three for each CPU, they would be most of the object.
            .withManagedFields(new ManagedFieldsEntry())
            .build());
    return client.resource(wanted).update();
  }
}
