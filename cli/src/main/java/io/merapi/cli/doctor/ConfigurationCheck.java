package io.merapi.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.merapi.cli.client.Location;
import io.merapi.cli.document.Json;
import io.merapi.translate.configuration.InvalidConfigurationException;
import io.merapi.translate.configuration.SchedulerConfiguration;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** What the extender would say of the scheduler configuration. */
record ConfigurationCheck(Cluster cluster, Merapi merapi, Volcano volcano, Optional<byte[]> file) {
  private static final String KEY = "volcano-scheduler.conf";

  void run(Findings findings) {
    if (file.isPresent()) {
      check(file.get(), findings);
      return;
    }
    for (JsonNode configMap : configMaps()) {
      check(Json.text(configMap, "data", KEY).getBytes(UTF_8), findings, Cluster.title(configMap));
    }
    findings.attempt(() -> new CarryOverCheck(cluster, volcano).run(findings));
    findings.otherwiseOk("the cluster has none, so the chart's will be used");
  }

  private List<JsonNode> configMaps() {
    if (merapi.isInstalled()) {
      return merapi.releases().stream().map(Merapi.Release::configMap).toList();
    }
    List<Location> mounted =
        volcano.schedulers().stream()
            .flatMap(scheduler ->
                scheduler.mountedConfigMaps().stream()
                    .map(Cluster.CONFIG_MAP.in(Json.namespace(scheduler.object()))::below))
            .toList();
    Location usual = Cluster.CONFIG_MAP.in("volcano-system").below("volcano-scheduler-configmap");
    return (mounted.isEmpty() ? List.of(usual) : mounted)
        .stream()
            .flatMap(location -> cluster.find(location).stream())
            .filter(configMap -> configMap.path("data").has(KEY))
            .toList();
  }

  private static void check(byte[] text, Findings findings, String... source) {
    try {
      List<String> warnings = SchedulerConfiguration.parse(text).warnings();
      warnings.forEach(warning ->
          findings.warn(
              warning, "Change it, or do without; docs/configuration.md has what holds.", source));
      if (warnings.isEmpty()) {
        findings.ok("all of it has its effect", source);
      }
    } catch (InvalidConfigurationException invalid) {
      findings.problem(
          "it is invalid: " + invalid.getMessage(),
          "Mend it. An extender that starts with it uses the default, with eviction off.",
          source);
    }
  }
}
