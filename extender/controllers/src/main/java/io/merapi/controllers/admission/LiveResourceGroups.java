package io.merapi.controllers.admission;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.merapi.api.Fault;
import io.merapi.api.schema.Absent;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the admission configuration. A broken one is reported, and the last good one stays. */
final class LiveResourceGroups {
  private static final Logger LOG = LoggerFactory.getLogger(LiveResourceGroups.class);
  private static final String KEY = "volcano-admission.conf";

  private final EventRecorder events;
  private volatile List<ResourceGroup> groups = List.of();

  LiveResourceGroups(EventRecorder events) {
    this.events = events;
  }

  /** {@code key} is {@code NAMESPACE/NAME}. Without that ConfigMap there are no groups. */
  void follow(Watches watches, String key) {
    int slash = key.indexOf('/');
    watches
        .named(ConfigMap.class, key.substring(0, slash), key.substring(slash + 1))
        .listen((before, after) -> {
          if (after == null) {
            groups = List.of();
          } else if (before == null || !Objects.equals(before.getData(), after.getData())) {
            load(after);
          }
        });
  }

  List<ResourceGroup> groups() {
    return groups;
  }

  private void load(ConfigMap configMap) {
    String text = Absent.asEmpty(configMap.getData()).get(KEY);
    AdmissionConfiguration configuration =
        AdmissionConfiguration.parse(requireNonNullElse(text, ""));
    Findings findings = configuration.findings();
    if (text == null) {
      findings.fault("data", "has no key " + KEY);
    }
    if (findings.faults().isEmpty()) {
      groups = configuration.groups();
    }
    report(
        configMap,
        "InvalidConfiguration",
        "is invalid, and the last good one stays",
        findings.faults());
    report(configMap, "UnsupportedConfiguration", "has parts without effect", findings.warnings());
  }

  private void report(ConfigMap configMap, String reason, String verdict, List<Fault> faults) {
    if (!faults.isEmpty()) {
      String message =
          "the admission configuration %s: %s"
              .formatted(
                  verdict, faults.stream().map(Fault::toString).collect(Collectors.joining("; ")));
      LOG.warn("ConfigMap {}: {}", Watch.key(configMap), message);
      events.warning(configMap, reason, message);
    }
  }
}
