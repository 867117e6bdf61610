package io.merapi.cli.doctor;

import static java.util.stream.Collectors.groupingBy;

import io.merapi.api.Names;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The work that a change of scheduler, either way, would disturb or has left stuck. */
record WorkloadCheck(Cluster cluster, Merapi merapi, Served served) {
  private static final String VOLCANOS_GATE = "scheduling.volcano.sh/queue-allocation-gate";

  void run(Findings findings) {
    findings.attempt(() -> checkVolcanosGates(findings));
    findings.attempt(() -> checkGangs(findings));
    findings.attempt(() -> checkJobs(findings));
    findings.attempt(() -> checkLeftovers(findings));
    findings.otherwiseOk("none is stuck or at risk");
  }

  private void checkVolcanosGates(Findings findings) {
    served
        .livePods()
        .filter(pod -> Served.hasGate(pod, VOLCANOS_GATE))
        .forEach(pod ->
            findings.add(
                merapi.onceInstalled(),
                "only Volcano's scheduler lifts the gate " + VOLCANOS_GATE,
                "Once that has stopped, remove the gate from spec.schedulingGates.",
                Cluster.title(pod)));
  }

  /** Volcano lets such a gang be. */
  private void checkGangs(Findings findings) {
    Map<List<String>, List<JsonNode>> members =
        served.pods().stream()
            .filter(pod -> !Json.text(pod, "status", "phase").equals("Failed"))
            .collect(
                groupingBy(
                    pod -> List.of(Json.namespace(pod), Json.annotation(pod, Names.GROUP_NAME))));
    for (JsonNode group : cluster.all(Cluster.kindOf(PodGroup.class))) {
      List<JsonNode> pods =
          members.getOrDefault(List.of(Json.namespace(group), Json.name(group)), List.of());
      long placed = pods.stream().filter(pod -> !Served.nodeOf(pod).isEmpty()).count();
      long minimum = Json.number(group, "spec", "minMember");
      if (placed > 0 && placed < minimum && pods.size() >= minimum) {
        findings.warn(
            "a gang runs below its minimum, and Merapi releases its pods if it finds no room for"
                + " the rest",
            "Make room for it, or set eviction.mode to dry-run in the scheduler configuration.",
            Cluster.title(group));
      }
    }
  }

  private void checkJobs(Findings findings) {
    cluster.all(Kind.JOB).stream()
        .filter(job -> Json.text(job, "status", "state", "reason").equals("InvalidSpec"))
        .forEach(job ->
            findings.problem(
                "a Job gets no new pod: " + Json.text(job, "status", "state", "message"),
                "Submit it anew without that fault. The pods that it has run on.",
                Cluster.title(job)));
  }

  private void checkLeftovers(Findings findings) {
    if (!merapi.releases().isEmpty()) {
      return;
    }
    served
        .livePods()
        .filter(pod -> Served.hasGate(pod, Names.GANG_GATE))
        .forEach(pod ->
            findings.problem(
                "Merapi is gone, and has left its gate " + Names.GANG_GATE,
                "Remove it from spec.schedulingGates, or these pods never start.",
                Cluster.title(pod)));
    for (JsonNode object :
        Stream.concat(served.pods().stream(), cluster.all(Kind.JOB).stream()).toList()) {
      Json.list(object, "metadata", "finalizers").stream()
          .map(finalizer -> Json.text(finalizer))
          .filter(finalizer -> finalizer.startsWith("merapi.io/"))
          .forEach(finalizer ->
              findings.problem(
                  "Merapi is gone, and has left its finalizer " + finalizer,
                  "Remove it from metadata.finalizers, or these can never be deleted.",
                  Cluster.title(object)));
    }
  }
}
