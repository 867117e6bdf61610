package io.merapi.colocation;

import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.Eviction;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.colocation.ColocationNames;
import io.merapi.colocation.config.Kind;
import io.merapi.kube.Clients;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The API server itself. */
final class LiveCluster implements Cluster {
  private static final Logger LOG = LoggerFactory.getLogger(LiveCluster.class);
  private static final List<String> ANNOTATIONS =
      List.of(ColocationNames.UNDER_PRESSURE, ColocationNames.STATUS, ColocationNames.SETTINGS);

  /** The cgroups go untended while a call is under way. */
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final KubernetesClient client;
  private final EventRecorder events;

  LiveCluster(KubernetesClient client) {
    this.client = Clients.withoutRetries(client, TIMEOUT);
    events = new EventRecorder(client, "merapi-colocation-agent");
  }

  @Override
  public void publish(Node node, Map<Kind, Long> offer, Map<String, String> annotations) {
    MergePatch<Node> patch = MergePatch.of(node).annotate(ANNOTATIONS, annotations);
    Map.of(
            "capacity",
            node.getStatus().getCapacity(),
            "allocatable",
            node.getStatus().getAllocatable())
        .forEach((field, amounts) -> {
          for (Kind kind : Kind.values()) {
            String name = kind.lentName();
            Long current = amounts.containsKey(name) ? Resident.amountIn(amounts, name) : null;
            Long wanted = offer.get(kind);
            if (!Objects.equals(current, wanted)) {
              patch.set(wanted == null ? null : wanted.toString(), "status", field, name);
            }
          }
        });
    if (!patch.isEmpty()) {
      var _ = patch.applyToStatus(client);
    }
  }

  @Override
  public void evict(Pod pod) {
    ObjectMeta metadata = pod.getMetadata();
    Eviction eviction = new Eviction();
    eviction.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(metadata.getNamespace())
            .withName(metadata.getName())
            .build());
    eviction.setDeleteOptions(
        new DeleteOptionsBuilder().withNewPreconditions(null, metadata.getUid()).build());
    client.raw(
        "/api/v1/namespaces/%s/pods/%s/eviction"
            .formatted(metadata.getNamespace(), metadata.getName()),
        "POST",
        eviction);
  }

  @Override
  public void warn(HasMetadata object, String reason, String message) {
    LOG.warn("{} {}: {}", object.getKind(), Watch.key(object), message);
    events.warning(object, reason, message);
  }
}
