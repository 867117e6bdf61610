package io.merapi.cli.doctor;

import io.merapi.cli.doctor.Finding.Level;
import io.merapi.cli.document.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Finds the releases of Merapi's chart, under whatever name and in whatever namespace. */
record Merapi(Cluster cluster) {
  private static final String NAME = "app.kubernetes.io/name";

  /** A release is known by the ConfigMap with its scheduler configuration. */
  record Release(JsonNode configMap) {
    String namespace() {
      return Json.namespace(configMap);
    }

    /** The name of both its Deployment and its Lease. */
    String scheduler() {
      return Json.label(configMap, "app.kubernetes.io/instance") + "-scheduler";
    }

    String version() {
      return Json.label(configMap, "app.kubernetes.io/version");
    }
  }

  List<Release> releases() {
    return cluster
        .all(Cluster.CONFIG_MAP.everywhere().with("labelSelector", NAME + "=merapi"))
        .stream()
        .filter(configMap -> Json.name(configMap).endsWith("-scheduler-configmap"))
        .map(Release::new)
        .toList();
  }

  /** False too if the user may not know. */
  boolean isInstalled() {
    return !Cluster.ifReadable(this::releases).isEmpty();
  }

  /** For what does no harm until Merapi is installed. */
  Level onceInstalled() {
    return isInstalled() ? Level.PROBLEM : Level.WARNING;
  }

  List<Program> schedulers() {
    return cluster.all(Cluster.DEPLOYMENT).stream()
        .filter(deployment ->
            Json.label(deployment, NAME).equals("merapi")
                && Json.name(deployment).endsWith("-scheduler"))
        .map(Program::new)
        .toList();
  }

  boolean runsJobs() {
    return isInstalled()
        && Cluster.ifReadable(this::schedulers).stream()
            .noneMatch(scheduler -> scheduler.flag("--workloads").contains("false"));
  }
}
