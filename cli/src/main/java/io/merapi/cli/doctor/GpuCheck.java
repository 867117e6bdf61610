package io.merapi.cli.doctor;

import static java.util.stream.Collectors.toSet;

import io.merapi.api.vgpu.GpuMode;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Whether the nodes that share cards have CDI, and which are yet to leave Volcano's plugin. */
record GpuCheck(Cluster cluster, Merapi merapi, Served served) {
  private static final Kind NODE = new Kind("v1", "Node");
  private static final Set<String> OUR_MODES = Set.of("", GpuMode.VGPU, GpuMode.MIG, GpuMode.DRA);

  /** Volcano's scheduler writes it with each grant, and Merapi never does. */
  private static final String VOLCANOS_MARK = "volcano.sh/bind-phase";

  void run(Findings findings) {
    List<JsonNode> nodes = cluster.all(NODE).stream().filter(GpuCheck::sharesCards).toList();
    nodes.forEach(node -> checkCdi(node, findings));
    List<JsonNode> volcanos = nodes.stream().filter(GpuCheck::isVolcanos).toList();
    if (!volcanos.isEmpty()) {
      Set<String> busy =
          served
              .livePods()
              .filter(pod -> !Json.annotation(pod, VOLCANOS_MARK).isEmpty())
              .map(Served::nodeOf)
              .collect(toSet());
      volcanos.forEach(node -> checkSwitch(node, busy.contains(Json.name(node)), findings));
    }
    findings.otherwiseOk(
        nodes.isEmpty()
            ? "no node shares cards"
            : "no daemon reports a problem; nodes that share cards: " + nodes.size());
  }

  /** Only a daemon on the node can see the runtime's settings and the toolkit's spec. */
  private static void checkCdi(JsonNode node, Findings findings) {
    String runtime = Json.text(node, "status", "nodeInfo", "containerRuntimeVersion");
    String problem = Json.annotation(node, VgpuNames.PROBLEM);
    if (!problem.isEmpty()) {
      findings.problem(
          "the daemon offers no card: " + problem,
          "See \"What a node needs\" in docs/gpu-nodes.md.",
          Cluster.title(node));
    } else if (runtime.matches("containerd://v?1\\.[0-6]\\..*|docker://.*")) {
      findings.problem(
          runtime + " has no CDI for Kubernetes, which Merapi's GPU daemons need",
          "Upgrade to containerd 2, or to 1.7 with enable_cdi = true.",
          Cluster.title(node));
    } else if (runtime.matches("containerd://v?1\\..*") && isVolcanos(node)) {
      findings.warn(
          runtime + " has CDI, which Merapi's GPU daemons need, only if it is switched on",
          "See that containerd's configuration has enable_cdi = true.",
          Cluster.title(node));
    }
  }

  private void checkSwitch(JsonNode node, boolean isBusy, Findings findings) {
    if (OUR_MODES.contains(Json.label(node, GpuMode.LABEL))) {
      findings.add(
          merapi.onceInstalled(),
          "Volcano's plugin has published these nodes' cards, and Merapi is not kept off them",
          "Label them %s=volcano until each is switched.".formatted(GpuMode.LABEL),
          Cluster.title(node));
    } else if (isBusy) {
      findings.warn(
          "pods still have cards from Volcano's plugin, so these nodes take no new vGPU pod",
          "Wait for those pods to end, or drain the node.",
          Cluster.title(node));
    } else {
      findings.warn(
          "no pod has a card from Volcano's plugin any more, so these nodes can be switched",
          "Cordon each and remove its label %s, as docs/migration.md says."
              .formatted(GpuMode.LABEL),
          Cluster.title(node));
    }
  }

  private static boolean sharesCards(JsonNode node) {
    return hasAny(node, VgpuNames.REGISTER, VgpuNames.PROBLEM)
        || Json.label(node, GpuMode.LABEL).equals(GpuMode.DRA);
  }

  /** Merapi's daemons publish the links along with the cards, or else a problem. */
  private static boolean isVolcanos(JsonNode node) {
    return hasAny(node, VgpuNames.REGISTER) && !hasAny(node, VgpuNames.LINKS, VgpuNames.PROBLEM);
  }

  private static boolean hasAny(JsonNode node, String... annotations) {
    return Stream.of(annotations).anyMatch(key -> !Json.annotation(node, key).isEmpty());
  }
}
