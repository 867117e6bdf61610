package io.merapi.cli.doctor;

import io.merapi.cli.doctor.Finding.Level;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Which parts of Volcano still run, and whether they get in Merapi's way. */
record VolcanoCheck(Volcano volcano, Merapi merapi, Served served) {
  private static final String REMOVE = "Remove it, as docs/migration.md says.";

  void run(Findings findings) {
    findings.attempt(() -> checkDeployments(findings));
    findings.attempt(() -> checkWebhooks(findings));
    findings.attempt(() -> checkDevicePlugins(findings));
    findings.attempt(() -> checkAgents(findings));
    findings.otherwiseOk("no part of Volcano runs");
  }

  private void checkDeployments(Findings findings) {
    running(volcano.schedulers())
        .forEach(scheduler -> {
          if (Collections.disjoint(
              Program.schedulerNames(List.of(scheduler)), served.schedulerNames())) {
            findings.warn(
                "Volcano's scheduler runs under another name, and writes the status of the same"
                    + " queues",
                REMOVE,
                scheduler.title());
          } else {
            findings.add(
                merapi.onceInstalled(),
                "Volcano's scheduler runs, and Merapi must not place the same pods beside it",
                REMOVE,
                scheduler.title());
          }
        });
    running(volcano.controllers())
        .forEach(controllers ->
            findings.add(
                besideMerapisJobs(),
                "Volcano's controllers run, and only one controller may run Jobs",
                "Remove them, or keep the chart's workloads.enabled off.",
                controllers.title()));
    running(volcano.admission())
        .forEach(admission -> findings.warn("Volcano's admission runs", REMOVE, admission.title()));
  }

  private void checkWebhooks(Findings findings) {
    volcano
        .webhookConfigurations()
        .forEach(configuration ->
            findings.add(
                besideMerapisJobs(),
                "Volcano's webhooks are registered, and refuse every write once its admission is"
                    + " gone",
                "Delete them together with Volcano's admission.",
                Cluster.title(configuration)));
  }

  private void checkDevicePlugins(Findings findings) {
    running(volcano.devicePlugins())
        .forEach(plugin ->
            findings.warn(
                "Volcano's vGPU device plugin runs, and cannot serve the pods that Merapi places",
                "Switch its nodes one by one, as docs/migration.md says.",
                plugin.title()));
  }

  private void checkAgents(Findings findings) {
    running(volcano.agents())
        .forEach(agent ->
            findings.warn(
                "an agent of Volcano's runs, and goes when Volcano's release is replaced",
                "See in docs/migration.md what takes its place, if anything.",
                agent.title()));
  }

  private Level besideMerapisJobs() {
    return merapi.runsJobs() ? Level.PROBLEM : Level.WARNING;
  }

  private static Stream<Program> running(List<Program> programs) {
    return programs.stream().filter(Program::hasPods);
  }
}
