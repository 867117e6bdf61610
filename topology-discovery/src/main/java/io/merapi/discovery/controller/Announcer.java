package io.merapi.discovery.controller;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.merapi.kube.EventRecorder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what is wrong and makes an event of it, once for as long as it stays the same. */
final class Announcer {
  private static final Logger LOG = LoggerFactory.getLogger(Announcer.class);

  private final EventRecorder events;
  private final Supplier<ConfigMap> subject;
  private final Map<String, List<String>> standing = new HashMap<>();

  Announcer(EventRecorder events, Supplier<ConfigMap> subject) {
    this.events = events;
    this.subject = subject;
  }

  /** Takes all that is wrong for this reason now. */
  void warn(String reason, List<String> messages) {
    List<String> before = Objects.requireNonNullElse(standing.put(reason, messages), List.of());
    for (String message : messages) {
      if (!before.contains(message)) {
        LOG.warn("{}", message);
        events.warning(subject.get(), reason, message);
      }
    }
  }

  void tell(String reason, String message) {
    LOG.info("{}", message);
    events.normal(subject.get(), reason, message);
  }
}
