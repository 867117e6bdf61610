package io.merapi.hub.line;

import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupSpec;
import io.merapi.api.scheduling.PodGroupStatus;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.workload.Key;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one workload holds of its queue, and what it waits for. Either may be null.
 *
 * @param startedAt when it came to hold that, for its running estimate
 */
public record Entry(
    Subject subject,
    @Nullable Resources held,
    @Nullable Instant startedAt,
    @Nullable Resources wanted,
    Standing standing) {

  /** How it is to get what it wants. */
  public enum Standing {
    IN_LINE,
    /** It has lost some of what it needs, and goes first. */
    REPAIR,
    /** No member would take it, so it has no turn for now and keeps nothing from others. */
    BARRED
  }

  /** All that bears on its place in line, and where its events go. */
  public record Subject(
      String apiVersion,
      String kind,
      String uid,
      String createdAt,
      String queue,
      @Nullable String priorityClass,
      Map<String, String> annotations) {
    private static final List<String> HEEDED =
        List.of(Names.RUNNING_ESTIMATE, Names.SLA_WAITING_TIME, Names.BARE_SLA_WAITING_TIME);

    public static Subject of(
        HasMetadata object,
        String queue,
        @Nullable String priorityClass,
        @Nullable String estimate) {
      Map<String, String> annotations = new HashMap<>(Metadata.annotations(object));
      annotations.keySet().retainAll(HEEDED);
      if (estimate != null) {
        annotations.put(Names.RUNNING_ESTIMATE, estimate);
      }
      return new Subject(
          object.getApiVersion(),
          object.getKind(),
          object.getMetadata().getUid(),
          object.getMetadata().getCreationTimestamp(),
          queue,
          priorityClass,
          annotations);
    }
  }

  /** A group that is never stored. What is held and what is wanted are a pod of it each. */
  PodGroup groupOf(Key key) {
    PodGroup group = new PodGroup();
    group.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(key.namespace())
            .withName(key.fullName())
            .withUid(subject.uid())
            .withCreationTimestamp(subject.createdAt())
            .withAnnotations(subject.annotations())
            .build());
    int minimum = held != null && wanted != null && standing == Standing.REPAIR ? 2 : 1;
    group.setSpec(
        new PodGroupSpec(
            minimum,
            Map.of(),
            Map.of(),
            subject.queue(),
            subject.priorityClass(),
            null,
            List.of()));
    group.setStatus(
        new PodGroupStatus(
            held == null ? PodGroupStatus.Phase.PENDING : PodGroupStatus.Phase.RUNNING,
            0,
            0,
            0,
            List.of()));
    return group;
  }

  HasMetadata referenceTo(Key key) {
    return new GenericKubernetesResourceBuilder()
        .withApiVersion(subject.apiVersion())
        .withKind(subject.kind())
        .withNewMetadata()
        .withNamespace(key.namespace())
        .withName(key.name())
        .withUid(subject.uid())
        .endMetadata()
        .build();
  }
}
