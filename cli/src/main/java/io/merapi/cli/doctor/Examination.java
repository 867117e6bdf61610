package io.merapi.cli.doctor;

import io.merapi.cli.client.Api;
import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Location;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Makes every check. */
public final class Examination {
  private final Map<String, List<Finding>> byCheck = new LinkedHashMap<>();

  private Examination() {}

  /**
   * Fails only if there is no cluster to examine.
   *
   * @param namespace where the dry runs are made
   * @param configuration a scheduler configuration, in place of the cluster's
   */
  public static Report of(Api api, String namespace, Optional<byte[]> configuration, Instant now) {
    Location pods = Kind.POD.in(namespace);
    Location jobs = Kind.JOB.in(namespace);
    JsonNode version = api.version();
    var cluster = new Cluster(api);
    var merapi = new Merapi(cluster);
    var volcano = new Volcano(cluster);
    var served = new Served(cluster, merapi, volcano);
    return new Examination()
        .check("versions", new VersionCheck(version, merapi)::run)
        .check("crds", new CrdCheck(cluster, merapi)::run)
        .check("scheduler", new SchedulerCheck(cluster, merapi, now)::run)
        .check("webhooks", new WebhookCheck(api, pods, jobs, merapi, served)::run)
        .check("volcano", new VolcanoCheck(volcano, merapi, served)::run)
        .check("gpus", new GpuCheck(cluster, merapi, served)::run)
        .check(
            "configuration", new ConfigurationCheck(cluster, merapi, volcano, configuration)::run)
        .check("fields", new FieldCheck(cluster, merapi, served)::run)
        .check("workloads", new WorkloadCheck(cluster, merapi, served)::run)
        .report();
  }

  private Examination check(String name, Consumer<Findings> check) {
    var findings = new Findings();
    findings.attempt(() -> check.accept(findings));
    byCheck.put(name, findings.list());
    return this;
  }

  private Report report() {
    return new Report(byCheck);
  }
}
