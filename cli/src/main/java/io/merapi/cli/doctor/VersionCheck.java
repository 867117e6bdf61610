package io.merapi.cli.doctor;

import io.merapi.cli.document.Json;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Whether Kubernetes, the chart's kube-scheduler, Merapi and this program go together. */
record VersionCheck(JsonNode server, Merapi merapi) {
  private static final List<String> TRIED = List.of("1.32", "1.34");
  private static final Pattern MINOR = Pattern.compile("(?:^|:)v?(\\d+\\.\\d+)\\.");

  void run(Findings findings) {
    String version = Json.text(server, "gitVersion");
    String minor = minorOf(version).orElse(version);
    if (TRIED.contains(minor)) {
      findings.ok("Kubernetes is " + version);
    } else {
      findings.warn(
          "Kubernetes is %s, and Merapi has run only with %s"
              .formatted(version, String.join(", ", TRIED)),
          "Try Merapi on a test cluster of this version first.");
    }
    merapi.releases().forEach(release -> checkRelease(release, findings));
    if (merapi.isInstalled()) {
      merapi.schedulers().forEach(scheduler -> checkKubeScheduler(scheduler, minor, findings));
    }
  }

  private static void checkRelease(Merapi.Release release, Findings findings) {
    String own = VersionCheck.class.getPackage().getImplementationVersion();
    if (own == null || own.equals(release.version())) {
      findings.ok("Merapi is " + release.version());
    } else {
      findings.warn(
          "Merapi is %s, but this vcctl judges by the rules of %s"
              .formatted(release.version(), own),
          "Use the vcctl of the installed release.");
    }
  }

  private static void checkKubeScheduler(Program scheduler, String cluster, Findings findings) {
    scheduler
        .imageOf("kube-scheduler")
        .flatMap(VersionCheck::minorOf)
        .filter(minor -> !minor.equals(cluster))
        .ifPresent(minor ->
            findings.warn(
                "Merapi's kube-scheduler is %s, and the API server %s".formatted(minor, cluster),
                "Run helm upgrade, with the chart's kubeScheduler.image empty.",
                scheduler.title()));
  }

  /** Of a version, or of the tag of an image. */
  private static Optional<String> minorOf(String text) {
    return MINOR
        .matcher(text.substring(text.lastIndexOf('/') + 1))
        .results()
        .map(match -> match.group(1))
        .findFirst();
  }
}
