package io.merapi.cli.doctor;

import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import java.time.Duration;
import java.time.Instant;
import tools.jackson.databind.JsonNode;

/** Whether each release has its replicas, and one of them leads. */
record SchedulerCheck(Cluster cluster, Merapi merapi, Instant now) {
  private static final Kind LEASE = new Kind("coordination.k8s.io/v1", "Lease");

  /** This machine's clock is not the leader's. */
  private static final Duration SKEW = Duration.ofSeconds(30);

  void run(Findings findings) {
    for (Merapi.Release release : merapi.releases()) {
      findings.attempt(() -> checkLease(release, findings));
    }
    if (merapi.isInstalled()) {
      merapi.schedulers().forEach(scheduler -> checkReplicas(scheduler, findings));
    }
    findings.otherwiseOk("Merapi is not installed");
  }

  private void checkLease(Merapi.Release release, Findings findings) {
    String title = Cluster.title(LEASE.title(), release.namespace(), release.scheduler());
    cluster
        .find(LEASE.in(release.namespace()).below(release.scheduler()))
        .map(lease -> lease.path("spec"))
        .filter(this::isHeld)
        .ifPresentOrElse(
            lease -> findings.ok(Json.text(lease, "holderIdentity") + " leads", title),
            () ->
                findings.problem(
                    "no replica holds the lease, so nothing is scheduled",
                    "Read kubectl logs -n %s deployment/%s -c extender, and check your own clock."
                        .formatted(release.namespace(), release.scheduler()),
                    title));
  }

  private boolean isHeld(JsonNode lease) {
    String renewed = Json.text(lease, "renewTime");
    return !Json.text(lease, "holderIdentity").isEmpty()
        && !renewed.isEmpty()
        && Instant.parse(renewed)
            .plusSeconds(Json.number(lease, "leaseDurationSeconds"))
            .plus(SKEW)
            .isAfter(now);
  }

  private static void checkReplicas(Program scheduler, Findings findings) {
    long wanted = Json.number(scheduler.object(), "spec", "replicas");
    long ready = Json.number(scheduler.object(), "status", "readyReplicas");
    String message = "%d of %d replicas are ready".formatted(ready, wanted);
    if (ready > 0 && ready >= wanted) {
      findings.ok(message, scheduler.title());
    } else {
      findings.add(
          ready == 0 ? Finding.Level.PROBLEM : Finding.Level.WARNING,
          message,
          "See why with kubectl describe pods -n %s -l app.kubernetes.io/name=merapi."
              .formatted(Json.namespace(scheduler.object())),
          scheduler.title());
    }
  }
}
