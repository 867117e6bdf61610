package io.merapi.server.eviction;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.batch.Job;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.protocol.Decision;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes on a victim's PodGroup and Job why it was evicted, as events last only for an hour. */
final class EvictionNotes {
  private static final Logger LOG = LoggerFactory.getLogger(EvictionNotes.class);

  private final KubernetesClient client;

  EvictionNotes(KubernetesClient client) {
    this.client = client;
  }

  /** A Job that its eviction has ended has no PodGroup any more. */
  void write(Optional<PodGroup> group, Pod evicted, Decision.Ground ground, String words) {
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    Map<String, String> note = new HashMap<>(Map.of(Names.LAST_EVICTED, now + ": " + words));
    if (ground == Decision.Ground.RESCHEDULE) {
      note.put(
          Names.RESCHEDULED_AT,
          group.flatMap(found -> Metadata.annotation(found, Names.RESCHEDULED_AT)).orElse(now));
    }
    group.ifPresent(found -> annotate(found, note));
    Job.ownerOf(evicted)
        .ifPresent(owner -> {
          Job job = new Job();
          job.setMetadata(
              new ObjectMetaBuilder()
                  .withNamespace(evicted.getMetadata().getNamespace())
                  .withName(owner.getName())
                  .withUid(owner.getUid())
                  .build());
          annotate(job, note);
        });
  }

  private void annotate(HasMetadata object, Map<String, String> note) {
    try {
      var _ = MergePatch.of(object).set(note, "metadata", "annotations").apply(client);
    } catch (KubernetesClientException failure) {
      // Where Volcano's controllers run the Jobs, the extender may not write them.
      if (!Failures.isGone(failure) && Failures.code(failure) != HttpURLConnection.HTTP_FORBIDDEN) {
        LOG.warn(
            "{} {}: its eviction cannot be noted on it: {}",
            object.getKind(),
            Watch.key(object),
            Failures.describe(failure));
      }
    }
  }
}
