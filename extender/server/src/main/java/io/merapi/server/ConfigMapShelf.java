package io.merapi.server;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.schema.Absent;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Watch;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A shelf in a ConfigMap, which is created by the first write. */
final class ConfigMapShelf implements Shelf {
  private static final Logger LOG = LoggerFactory.getLogger(ConfigMapShelf.class);

  private final KubernetesClient client;
  private final EventRecorder events;
  private final String entry;
  private final ConfigMap blank;

  /** Events need its UID, or {@code kubectl describe} does not show them. */
  private volatile ConfigMap lastSeen;

  /** Takes {@code NAMESPACE/NAME}, and the name of the entry in its data. */
  ConfigMapShelf(KubernetesClient client, EventRecorder events, String key, String entry) {
    this.entry = entry;
    this.client = client;
    this.events = events;
    int slash = key.indexOf('/');
    blank =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withNamespace(key.substring(0, slash))
            .withName(key.substring(slash + 1))
            .endMetadata()
            .build();
    lastSeen = blank;
  }

  @Override
  public Optional<String> read() {
    lastSeen = Optional.ofNullable(client.resource(blank).get()).orElse(blank);
    return Optional.ofNullable(Absent.asEmpty(lastSeen.getData()).get(entry));
  }

  /** Unlike a plain create, an apply needs only the right to create this one name. */
  @Override
  public void write(String text) {
    lastSeen =
        client
            .resource(blank.edit().addToData(entry, text).build())
            .fieldManager("merapi")
            .forceConflicts()
            .serverSideApply();
  }

  @Override
  public void warn(String reason, String message) {
    LOG.warn("{}: {}", this, message);
    events.warning(lastSeen, reason, message);
  }

  @Override
  public String toString() {
    return "ConfigMap " + Watch.key(blank);
  }
}
